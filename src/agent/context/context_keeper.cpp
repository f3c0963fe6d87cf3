#include "agent/context/context_keeper.hpp"

#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "agent/context/summary.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/images.hpp"

namespace automata {
namespace {

constexpr int kCharactersIfUnknown = 24000;
constexpr int kMinReply = 128;

std::size_t characters_in(const std::vector<Message>& messages) {
  std::size_t count = std::size_t{2} * image_tokens(messages);
  for (const Message& message : messages) {
    count += count_characters(message.text) + count_characters(message.reasoning);
    for (const ToolCall& call : message.calls) count += count_characters(dump(call.arguments));
  }
  return count;
}

bool says_nothing(const Reply& reply) {
  const Message& message = reply.message;
  return reply.stop == Reply::Stop::finished && reply.usage.completion_tokens == 0 && message.text.empty() &&
         message.reasoning.empty() && message.calls.empty();
}

int window_after(const ContextOverflow& overflow, int known, int used) {
  if (overflow.window > 0) return overflow.window;
  // With no size given, all that is known is that this request was too large.
  const int guess = std::max(used * 9 / 10, 2048);
  if (known == 0) return guess;
  return used > known / 2 ? std::min(guess, known) : known;
}

}  // namespace

ContextKeeper::ContextKeeper(const Settings& settings, Conversation& conversation, ModelStack& model,
                             bool thinking, Listener notify, bool spoken)
    : settings_(settings),
      conversation_(conversation),
      model_(model),
      frame_{.thinking = thinking, .spoken = spoken},
      notify_(std::move(notify)) {}

void ContextKeeper::set_frame(std::vector<ToolSpec> tools, const std::string& extra_instructions) {
  frame_.system = system_prompt(settings_, tools) + extra_instructions;
  frame_.tools = std::move(tools);
}

Reply ContextKeeper::ask(const StepGuide& guide, const std::stop_token& stop) {
  constexpr int kMaxCompactions = 3;
  for (int compactions = 0;; ++compactions) {
    conversation_.refresh();
    Request next = request();
    const int used = used_tokens(next);
    const int window = model_.server().window;
    if (compactions == 0 && is_filling(next, used) && can_free_enough(used) && compact(stop)) continue;
    next.guide = guide;
    next.max_tokens = window == 0
                          ? settings_.max_tokens
                          : std::min(settings_.max_tokens, std::max(window - used - window / 50, kMinReply));
    if (guide.max_tokens > 0) next.max_tokens = std::min(next.max_tokens, guide.max_tokens);
    try {
      notify_(event::RequestStarted{});
      Reply reply = image_policy_.complete(next, notify_, stop);
      if (conversation_.refresh()) {
        notify_(event::ReplyDiscarded{"Something that the model had read was erased meanwhile."});
        return ask(guide, stop);
      }
      // An empty stream is how LM Studio has answered a prompt that was too long.
      if (says_nothing(reply) && compactions == 0 && used > budget() / 2 && compact(stop)) continue;
      // What an image costs differs too much among models to judge by.
      check_for_dropped_input(reply, used - image_tokens(next.messages));
      conversation_.append(entry::Response{reply.message, reply.usage});
      notify_(event::ReplyFinished{reply.usage, model_.server().window});
      return reply;
    } catch (const ContextOverflow& overflow) {
      model_.client().learn_window(window_after(overflow, window, used));
      if (compactions < kMaxCompactions && compact(stop)) continue;
      throw Error(
          fmt::format("The request does not fit the model's window, and there is no history left to "
                      "summarise. Shorten it, or put long text in a file and name that. {}\n{}",
                      model_.server().dialect.window_remedy, overflow.what()));
    }
  }
}

// Ollama answers a prompt that is too long by silently dropping a part of it, and LM Studio with nothing.
void ContextKeeper::check_for_dropped_input(Reply& reply, int used) {
  constexpr int kMinWindow = 2000;
  const int counted = reply.usage.prompt_tokens;
  if (used < kMinWindow || model_.server().dialect.llama_fields) return;
  const bool dropped = counted > 0 && counted * 2 <= used;
  const bool choked = says_nothing(reply) && used > budget() / 2;
  if (!dropped && !choked) return;
  reply.usage.prompt_tokens = 0;  // So that it is not counted from.
  if (std::exchange(warned_of_dropped_input_, true)) return;
  notify_(event::Notice{
      event::Notice::Level::warning,
      fmt::format("The server {} about {} tokens sent, so they may not fit its context window. {}",
                  dropped ? fmt::format("read only {} of", counted) : "gave an empty reply to", used,
                  model_.server().dialect.window_remedy)});
}

std::string ContextKeeper::ask_aside(const std::string& question, int max_tokens, const std::stop_token& stop,
                                     const std::vector<std::string>& choices) {
  conversation_.refresh();
  std::string answer;
  do {
    Request side = with_side_question(request(), question, max_tokens);
    side.choices = choices;
    answer = complete_aside(side, stop);
  } while (conversation_.refresh());
  return answer;
}

std::string ContextKeeper::complete_aside(const Request& side, const std::stop_token& stop) {
  const auto progress_only = [&](const Event& event) {
    if (std::holds_alternative<event::Prefill>(event) || std::holds_alternative<event::Preparing>(event) ||
        std::holds_alternative<event::Notice>(event)) {
      notify_(event);
    }
  };
  return std::string(trim(image_policy_.complete(side, progress_only, stop).message.text));
}

void ContextKeeper::warm_up(const std::stop_token& stop) {
  conversation_.refresh();
  if (!conversation_.is_answered()) return;
  // Some templates refuse a prompt without a message of the user.
  const Request side = with_side_question(request(), prompt("turn.warm_up"), 1);
  if (!is_filling(side, used_tokens(side))) model_.complete(side, [](const Event&) {}, stop);
}

bool ContextKeeper::compact(const std::stop_token& stop) {
  conversation_.refresh();
  const std::optional<std::int64_t> keep_from = choose_cut(conversation_, budget() / 8);
  if (!keep_from) return false;
  notify_(event::RequestStarted{event::RequestStarted::Purpose::summary});
  const std::string account = summarise(stop);
  if (conversation_.refresh()) return compact(stop);
  // About an eighth of the window for the messages. The files get what is left of half of it.
  const auto half = static_cast<std::size_t>(budget() / 2);
  const auto spare = static_cast<std::size_t>(std::max(budget() / 4 - frame_tokens(), 0)) * 4;
  const SummaryRoom room{result_bytes() / 4, half, std::min(spare, result_bytes()), read_file_};
  conversation_.append(make_summary(conversation_, settings_, *keep_from, account, room));
  notify_(event::Notice{
      .text = account.empty()
                  ? "The model wrote no summary, so the older history is reduced to a list of what was done."
                  : "The older history was summarised, to make room."});
  return true;
}

// Empty if the model gives none.
std::string ContextKeeper::summarise(const std::stop_token& stop) {
  const int max_tokens = std::clamp(budget() / 12, kMinReply, 2048);
  Request side = request();
  const int window = model_.server().window;
  int excess = window == 0 ? 0 : used_tokens(side) + max_tokens + kMinReply - window;
  side = with_side_question(std::move(side), prompt("summary.question"), max_tokens);
  for (int attempt = 0; attempt < 3 && !conversation_.needs_refresh(); ++attempt) {
    if (excess > 0) shorten(side.messages, excess);
    try {
      if (std::string account = complete_aside(side, stop); !account.empty() || attempt > 0) return account;
      excess = 0;
    } catch (const ContextOverflow&) {
      excess = estimate_tokens(side) / 2;
    }
  }
  return "";
}

Request ContextKeeper::request() const {
  Request next = frame_;
  next.is_outdated = [this] { return conversation_.needs_refresh(); };
  next.messages = messages_of(conversation_.entries());
  image_policy_.leave_out_images(next.messages, image_budget());
  return next;
}

int ContextKeeper::image_budget() const { return std::min(budget() / 2, 12 * kMaxImageTokens); }

int ContextKeeper::images_left_out(std::span<const Entry> entries) const {
  const auto has_images = [](const Entry& item) {
    const auto* asked = item.as<entry::Prompt>();
    const auto* result = item.as<entry::Result>();
    return (asked != nullptr && !asked->images.empty()) || (result != nullptr && !result->images.empty());
  };
  if (std::ranges::none_of(entries, has_images)) return 0;
  std::vector<Message> messages = messages_of(entries);
  return image_policy_.leave_out_images(messages, image_budget());
}

// The server's last count, and an estimate for only what came after it.
int ContextKeeper::used_tokens(const Request& next) const {
  const std::span<const Entry> entries = conversation_.entries();
  for (auto item = entries.rbegin(); item != entries.rend() && item->as<entry::Summary>() == nullptr;
       ++item) {
    const auto* response = item->as<entry::Response>();
    if (response == nullptr || response->usage.prompt_tokens == 0) continue;
    int used = response->usage.prompt_tokens + response->usage.completion_tokens;
    for (const Message& message : messages_of({item.base(), entries.end()})) used += estimate_tokens(message);
    if (const int left_out = images_left_out(entries); left_out > 0)
      used -= left_out - images_left_out({entries.begin(), item.base()});
    // A count far below the text's size has left out what was cached, or what was dropped.
    return std::max(used, estimate_tokens(next) / 2);
  }
  return estimate_tokens(next) + model_.example_tokens(next);
}

int ContextKeeper::frame_tokens() const { return estimate_tokens(frame_) + model_.example_tokens(frame_); }

int ContextKeeper::budget() const {
  const int window = model_.server().window;
  const int characters = settings_.max_context_chars > 0 ? settings_.max_context_chars
                         : window > 0                    ? 0
                                                         : kCharactersIfUnknown;
  const int from_characters = characters / 5 * 2;
  return characters == 0 ? window : window == 0 ? from_characters : std::min(window, from_characters);
}

bool ContextKeeper::is_filling(const Request& next, int used) const {
  const int window = model_.server().window;
  if (window > 0 && used > window / 4 * 3) return true;
  if (window > 0 && settings_.max_context_chars == 0) return false;
  const int limit = settings_.max_context_chars > 0 ? settings_.max_context_chars : kCharactersIfUnknown;
  return characters_in(next.messages) > static_cast<std::size_t>(limit);
}

// A long request stays whatever is summarised, and would otherwise cost a summary at every step.
bool ContextKeeper::can_free_enough(int used) const {
  const int window = model_.server().window;
  const entry::Prompt& turn = *conversation_.last_turn().front().as<entry::Prompt>();
  const Message asked{.text = turn.with_attachments(), .images = turn.images};
  return (window > 0 && used > window / 10 * 9) ||
         used - frame_tokens() - estimate_tokens(asked) > budget() / 4;
}

ContextReport ContextKeeper::report() const {
  const Request next = request();
  const auto is_summary = [](const Entry& item) { return item.as<entry::Summary>() != nullptr; };
  return {model_.server().window, used_tokens(next), budget() / 4 * 3, static_cast<int>(next.messages.size()),
          conversation_.past().summaries +
              static_cast<int>(std::ranges::count_if(conversation_.entries(), is_summary))};
}

// About a sixth of the window.
std::size_t ContextKeeper::result_bytes() const { return std::clamp(budget() * 3 / 5, 1200, 48000); }

ResultRoom ContextKeeper::result_room() const { return {result_bytes(), may_see() ? image_budget() / 2 : 0}; }

int ContextKeeper::room_for_attachments(bool must_be_shown) const {
  constexpr int kWindowIfUnknown = 128 * 1024;  // The server will say if it has less.
  const int window = model_.server().window > 0 ? model_.server().window : kWindowIfUnknown;
  const int all = window / 8 * 7 - frame_tokens();
  return must_be_shown ? all : std::min(all, budget() / 2);
}

}  // namespace automata
