#include "front/messengers/messenger.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "front/common/line.hpp"
#include "front/messengers/backoff.hpp"
#include "front/messengers/parts.hpp"
#include "front/messengers/phrases.hpp"

namespace automata::messengers {
namespace {

using SendClock = std::chrono::steady_clock;

// Each service takes about one message a second in a chat, and a few at once.
constexpr std::chrono::seconds kSendInterval(1);
constexpr int kSendBurst = 4;

std::string part_key(const Letter& letter, std::size_t part) {
  return sha256(fmt::format("{}\n{}\n{}", letter.key, letter.user, part)).substr(0, 24);
}

}  // namespace

Messenger::Messenger(const Service& service, const Settings& settings, const std::string& token, Log log)
    : service_(service),
      users_((settings.*service.settings).users),
      words_(settings.language),
      log_(std::move(log)),
      mailbox_(service.key),
      channel_(service.make_channel((settings.*service.settings).url, token, *this)),
      outbox_(warnings_to(log_)) {
  const std::string account = sha256((settings.*service.settings).url + "\n" + token).substr(0, 16);
  mailbox_.change([&](Mailbox::Content& content) {
    if (std::exchange(content.account, account) != account) content.notes.clear();
    // A question ends with the process that asked it.
    std::erase_if(content.outbox, [](const Letter& letter) { return !letter.subject.question.empty(); });
  });
}

void Messenger::start(std::function<void()> on_message) {
  mailbox_.change([&](Mailbox::Content& content) {  // A user may have been taken off the list since.
    std::erase_if(content.inbox, [&](const Received& one) { return !hears(one.message.sender); });
    std::erase_if(content.outbox, [&](const Letter& letter) { return !hears(letter.user); });
  });
  on_message_ = std::move(on_message);
  outbox_.post([this] { empty_outbox(); });
  listener_ = std::jthread([this] { keep_listening(closing_.get_token()); });
}

void Messenger::close() {
  closing_.request_stop();
  listener_ = {};
  outbox_.finish();
}

void Messenger::keep_listening(const std::stop_token& stop) {
  Backoff backoff;
  for (Seconds pause(0); sleep_unless_stopped(pause, stop);) {
    try {
      is_connected_ = false;
      channel_->listen(stop);
      if (is_connected_) backoff = {};
      pause = backoff.next();
    } catch (const ChannelRefused& error) {
      return warn(words_(phrase::kGivenUp, error.what()));
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      if (is_connected_) backoff = {};
      pause = backoff.after(error);
      if (std::exchange(trouble_, error.what()) != error.what())
        warn(words_(phrase::kTryingAgain, error.what()));
    }
  }
}

void Messenger::connected() {
  is_connected_ = true;
  if (std::exchange(trouble_, std::nullopt)) log_({.text = words_(phrase::kConnected, service_.name)});
}

bool Messenger::hears(const std::string& user) const { return std::ranges::count(users_, user) > 0; }

// The one way in, from every channel.
void Messenger::receive(const Incoming& message) {
  constexpr std::size_t kMaxWaiting = 1000;
  if (std::ranges::count(users_, message.sender) == 0) return note_stranger(message.sender);
  if (mailbox_.read([&](const auto& content) { return std::ranges::count(content.seen, message.id) > 0; }))
    return;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  mailbox_.change([&](Mailbox::Content& content) {
    if (content.inbox.size() >= kMaxWaiting)
      throw Error(words_(phrase::kInboxFull, kMaxWaiting, service_.name));
    const std::int64_t after = content.inbox.empty() ? 0 : content.inbox.back().time;
    content.seen.push_back(message.id);
    content.inbox.push_back({message, std::max<std::int64_t>(now / std::chrono::milliseconds(1), after)});
  });
  if (on_message_) on_message_();
}

// A stranger gets no answer, which would tell that the bot is in use.
void Messenger::note_stranger(const std::string& sender) {
  constexpr std::size_t kMaxLogged = 100;
  if (strangers_.size() < kMaxLogged && strangers_.insert(sender).second)
    warn(words_(phrase::kStranger, service_.name, front::abridged(sender, 255), service_.key));
}

Json Messenger::note(const std::string& name) const {
  return mailbox_.read([&](const Mailbox::Content& content) {
    return content.notes.contains(name) ? parse_json(content.notes.at(name)).value_or(Json()) : Json();
  });
}

void Messenger::keep_note(const std::string& name, const Json& value) {
  if (note(name) != value)
    mailbox_.change([&](Mailbox::Content& content) { content.notes[name] = dump(value); });
}

void Messenger::post(Letter letter) {
  mailbox_.change([&](Mailbox::Content& content) { content.outbox.push_back(std::move(letter)); });
  outbox_.post([this] { empty_outbox(); });
}

void Messenger::answer(const Incoming& message, const std::string& reply) {
  mailbox_.change([&](Mailbox::Content& content) {
    std::erase_if(content.inbox, [&](const Received& one) { return one.message.id == message.id; });
    if (!reply.empty())
      content.outbox.push_back(
          {key_of(*this, message), message.sender, message.is_encrypted ? "" : message.chat, reply});
  });
  outbox_.post([this] { empty_outbox(); });
}

bool Messenger::update(const Received& received) {
  bool is_there = false;
  mailbox_.change([&](Mailbox::Content& content) {
    for (Received& one : content.inbox) {
      if (one.message.id != received.message.id) continue;
      one = received;
      is_there = true;
    }
  });
  return is_there;
}

void Messenger::empty_outbox() {
  const std::stop_token stop = closing_.get_token();
  const auto oldest = [](const Mailbox::Content& content) {
    return content.outbox.empty() ? std::nullopt : std::optional(content.outbox.front());
  };
  Backoff backoff;
  std::string logged;
  while (const std::optional<Letter> letter = mailbox_.read(oldest)) {
    try {
      send(*letter, stop);
    } catch (const DeliveryRejected& error) {
      warn(words_(phrase::kReplyRejected, error.what()));
    } catch (const Error& error) {
      if (stop.stop_requested()) return;
      if (std::exchange(logged, error.what()) != error.what()) warn(words_(phrase::kReplyWaits, logged));
      sleep_or_throw(backoff.after(error), stop);
      continue;
    }
    backoff = {};
    mailbox_.change([](Mailbox::Content& content) { content.outbox.erase(content.outbox.begin()); });
  }
}

void Messenger::send(const Letter& letter, const std::stop_token& stop) {
  constexpr std::size_t kMaxParts = 20;
  std::vector<std::string> parts = split_message(front::escape_controls(letter.text), channel_->max_length());
  const bool is_cut = parts.size() > kMaxParts;
  if (is_cut) {
    parts.resize(kMaxParts - 1);
    parts.push_back(words_(phrase::kRestAtDesk));
  }
  // Nobody may agree to what they have seen only a part of.
  const bool can_be_answered = !is_cut || letter.subject.question.empty();
  const std::scoped_lock lock(sending_);
  for (std::size_t at = 0; at < parts.size(); ++at) {
    Outgoing message{part_key(letter, at), letter.user, letter.chat, std::move(parts[at])};
    const auto is_sent = [&](const Mailbox::Content& content) {
      return std::ranges::count(content.sent, message.key, &SentMessage::key) > 0;
    };
    if (mailbox_.read(is_sent)) continue;
    message.is_verbatim = !letter.subject.question.empty();
    const bool is_last = at + 1 == parts.size();
    if (is_last && can_be_answered) message.buttons = letter.buttons;
    wait_for_turn_to_send(stop);
    const std::scoped_lock flight(in_flight_);
    SentMessage sent{.key = message.key, .user = letter.user};
    if (letter.subject.question.empty() || (is_last && can_be_answered)) sent.subject = letter.subject;
    try {
      sent.id = channel_->send(message, stop);
    } catch (const DeliveryThrottled& throttled) {
      next_send_ = SendClock::now() + throttled.pause + kSendBurst * kSendInterval;
      throw;
    }
    mailbox_.change([&](Mailbox::Content& content) { content.sent.push_back(sent); });
  }
}

// By the system clock, since GCC 12's ThreadSanitizer does not see a lock that waits by the steady one.
void Messenger::finish_sending() {
  const std::unique_lock lock(in_flight_, std::chrono::system_clock::now() + std::chrono::seconds(5));
}

void Messenger::wait_for_turn_to_send(const std::stop_token& stop) {
  next_send_ = std::max(next_send_, SendClock::now());
  sleep_or_throw(std::max<Seconds>(Seconds(0), next_send_ - kSendBurst * kSendInterval - SendClock::now()),
                 stop);
  next_send_ += kSendInterval;
}

void Messenger::show_typing(const std::string& chat, const std::stop_token& stop) try {
  const std::unique_lock lock(sending_, std::try_to_lock);
  if (lock && next_send_ < SendClock::now() + kSendBurst * kSendInterval) channel_->show_typing(chat, stop);
} catch (const std::exception&) {
  return;  // The reply meets the same trouble, and reports it.
}

void Messenger::warn(const std::string& text) const { log_({event::Notice::Level::warning, text}); }

std::string key_of(const Messenger& messenger, const Incoming& message) {
  return fmt::format("{}:{}", messenger.service().key, message.id);
}

void post_to_all(const Messengers& messengers, Letter letter) {
  for (const auto& messenger : messengers) {
    for (const std::string& user : messenger->users()) {
      letter.user = user;
      messenger->post(letter);
    }
  }
}

std::vector<Waiting> waiting_in(const Messengers& messengers,
                                const std::function<bool(const Received&)>& fits) {
  std::vector<Waiting> found;
  for (const auto& messenger : messengers) {
    messenger->mailbox().read([&](const Mailbox::Content& content) {
      for (const Received& received : content.inbox) {
        if (fits(received)) found.push_back({messenger.get(), received});
      }
    });
  }
  std::ranges::stable_sort(found, {}, [](const Waiting& one) { return one.received.time; });
  return found;
}

}  // namespace automata::messengers
