#include "front/terminal/daemon_feed.hpp"

#include <algorithm>
#include <utility>

#include "api/event_from_json.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "front/terminal/output/reports.hpp"

namespace automata::terminal {

DaemonFeed::DaemonFeed(const Settings& settings, DaemonClient& client, Display& display, Worker* keys)
    : words_(settings.language),
      client_(client),
      display_(display),
      keys_(keys),
      view_(settings, display),
      thread_([this](const std::stop_token& stop) { follow(stop); }) {}

void DaemonFeed::await_connection(Seconds most, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto never_opened = [&] { return !was_lost_ && !trouble_.empty(); };
  changed_.wait_for(lock, stop, most, [&] { return is_connected_ || never_opened(); });
  if (stop.stop_requested()) throw Cancelled();
  if (!is_connected_) throw Error(trouble_.empty() ? words_(phrase::kNoDaemon) : trouble_);
}

std::optional<DaemonFeed::Asked> DaemonFeed::await_question(const std::string& after,
                                                            const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_question = [&] { return asked_ && asked_->id != after; };
  changed_.wait(lock, stop, [&] { return has_question() || (!is_busy_ && !unconfirmed_); });
  return has_question() && !stop.stop_requested() ? asked_ : std::nullopt;
}

bool DaemonFeed::is_working() const {
  const std::scoped_lock lock(mutex_);
  return is_busy_;
}

void DaemonFeed::expect_request(const std::optional<std::string>& text) {
  const std::scoped_lock lock(mutex_);
  if (text && !is_connected_) throw Error(trouble_);
  unconfirmed_ = text;
  result_ = {};
  view_.expect_request(text);
}

void DaemonFeed::expect_undo(bool expected) {
  const std::scoped_lock lock(mutex_);
  view_.expect_undo(expected);
}

DaemonFeed::Turns DaemonFeed::turns() const {
  const std::scoped_lock lock(mutex_);
  return {view_.last_turn(), undone_turn_, snapshots_};
}

void DaemonFeed::await_snapshot_after(const Turns& before, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, Seconds(5), [&] { return snapshots_ != before.snapshots || !is_connected_; });
}

DaemonFeed::Result DaemonFeed::result() const {
  const std::scoped_lock lock(mutex_);
  return result_;
}

std::string DaemonFeed::directory() const {
  const std::scoped_lock lock(mutex_);
  return directory_;
}

int DaemonFeed::tokens_used() const {
  const std::scoped_lock lock(mutex_);
  return view_.tokens_used();
}

void DaemonFeed::follow(const std::stop_token& stop) {
  constexpr Seconds kBetweenTries{0.5};
  do {
    std::string reason = words_(phrase::kNoDaemon);
    try {
      client_.find(stop);
      client_.listen([this](const Json& json) { take(json); }, stop);
    } catch (const std::exception& error) {
      reason = error.what();
    }
    if (!stop.stop_requested()) lose_connection(std::move(reason));
  } while (rest_for(kBetweenTries, stop));
}

void DaemonFeed::take(const Json& json) {
  const std::scoped_lock lock(mutex_);
  const std::string type = text_at(json, "type");
  if (type == "snapshot") {
    take_snapshot(json);
  } else if (type == "state") {
    take_state(json);
  } else if (type == "notification") {
    view_.show(announcement_from_json(json));
  } else if (type == "deleted") {
    display_.print({Line(words_(phrase::kDeletedElsewhere), kYellow)});
    view_.forget();
    is_connected_ = false;  // The stream ends, but the daemon is not lost.
    was_lost_ = true;
  } else if (const std::optional<Event> happened = event_from_json(json)) {
    take_event(*happened);
  }
  changed_.notify_all();
}

void DaemonFeed::take_snapshot(const Json& snapshot) {
  const Json& state = member(snapshot, "state");
  if (!std::exchange(is_connected_, true)) {
    if (was_lost_) display_.print({Line(words_(phrase::kDaemonBack), kDim)});
    has_refusal_ = member(state, "refused").is_object();  // That is from before our time.
  }
  directory_ = text_at(member(snapshot, "conversation"), "folder");
  std::vector<Event> events;
  for (const Json& json : member(snapshot, "events")) {
    if (std::optional<Event> happened = event_from_json(json)) events.push_back(std::move(*happened));
  }
  take_state(state);
  view_.catch_up(events, is_busy_);
  ++snapshots_;
}

void DaemonFeed::take_event(const Event& happened) {
  view_.show(happened);
  if (const auto* finished = std::get_if<event::TurnFinished>(&happened))
    result_ = {finished->outcome.status};
  if (const auto* started = std::get_if<event::ConversationStarted>(&happened)) directory_ = started->folder;
  if (keys_ == nullptr) return;
  if (const auto* steered = std::get_if<event::Steered>(&happened)) keys_->report_steered(steered->text);
  // A message that came too late for one turn starts the next.
  if (const auto* turn = std::get_if<event::TurnStarted>(&happened)) keys_->report_steered(turn->text);
}

void DaemonFeed::take_state(const Json& state) {
  const auto is_ours = [&](const Json& post) { return trim(text_at(post, "text")) == trim(*unconfirmed_); };
  if (unconfirmed_ && std::ranges::any_of(member(state, "waiting"), is_ours)) unconfirmed_.reset();

  const Json& question = member(state, "question");
  if (asked_ && asked_->id != text_at(question, "id")) close_question();
  if (!asked_ && question.is_object()) asked_ = {text_at(question, "id"), question_from_json(question)};

  undone_turn_ = static_cast<std::int64_t>(number_at(member(state, "undone"), "turn"));
  take_refusal(member(state, "refused"));
  const bool is_busy = member(state, "busy") == true;
  if (std::exchange(is_busy_, is_busy) == is_busy) return;
  if (!is_busy) {
    if (!unconfirmed_) view_.expect_request(std::nullopt);
    return display_.rest();
  }
  display_.begin(phrase::kWorking);
  if (keys_ != nullptr) keys_->wake();
}

void DaemonFeed::take_refusal(const Json& refused) {
  if (std::exchange(has_refusal_, refused.is_object()) || !has_refusal_) return;
  const std::string reason = text_at(refused, "reason");
  const bool was_stopped = reason == Cancelled().what();
  result_ = {was_stopped ? Outcome::Status::interrupted : Outcome::Status::failed, true};
  display_.print(outcome_lines({.status = result_.status, .reason = reason}, {}, words_));
}

void DaemonFeed::lose_connection(std::string reason) {
  const std::scoped_lock lock(mutex_);
  trouble_ = std::move(reason);
  if (std::exchange(is_connected_, false)) {
    was_lost_ = true;
    display_.rest();
    display_.show(event::Notice{event::Notice::Level::warning, words_(phrase::kDaemonLost)});
  }
  is_busy_ = false;
  unconfirmed_.reset();
  view_.expect_request(std::nullopt);
  close_question();
  changed_.notify_all();
}

void DaemonFeed::close_question() {
  if (asked_) asked_->closed.request_stop();
  asked_.reset();
}

}  // namespace automata::terminal
