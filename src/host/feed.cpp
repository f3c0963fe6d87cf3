#include "host/feed.hpp"

#include <algorithm>
#include <map>

#include "api/replay.hpp"
#include "base/terminal_text.hpp"
#include "base/unicode.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

// A job's events are kept compact: pieces of text are joined, progress is replaced, and only the end of a
// command's output stays. Each merge() is true if `last` now stands for both.
template <class Kind>
bool merge(Kind& last, const Kind& next) {
  if constexpr (std::is_same_v<Kind, event::Prefill> || std::is_same_v<Kind, event::Preparing>) {
    last = next;
  } else if constexpr (std::is_same_v<Kind, event::Text> || std::is_same_v<Kind, event::Reasoning>) {
    last.text += next.text;
  } else {
    return false;
  }
  return true;
}

bool merge(event::CallDraft& last, const event::CallDraft& next) {
  if (last.name != next.name || last.call != next.call) return false;
  last.text += next.text;
  return true;
}

// A progress bar would push out all that came before it. The last line stays raw, since it may be cut
// anywhere.
std::string without_redraws(std::string_view output) {
  const std::size_t last = output.find_last_of("\r\n");
  if (last == std::string_view::npos) return std::string(output);
  TerminalText terminal;
  std::string shown = terminal.feed(output.substr(0, last));
  return shown.append(terminal.screen()).append(output.substr(last));
}

bool merge(event::ToolOutput& last, const event::ToolOutput& next) {
  constexpr std::size_t kKeptBytes = std::size_t{64} << 10;
  if (last.id != next.id) return false;
  last.text += next.text;
  if (last.text.size() > 2 * kKeptBytes)
    last.text = std::string(utf8_tail(without_redraws(last.text), kKeptBytes));
  return true;
}

bool merge(event::Nested& last, const event::Nested& next);

// A visit of both variants would be compiled for every pair of kinds.
template <class Variant>
bool merge_same_kind(Variant& last, const Variant& next) {
  return last.index() == next.index() &&
         std::visit([&]<class Kind>(Kind& kept) { return merge(kept, std::get<Kind>(next)); }, last);
}

bool merge(event::Nested& last, const event::Nested& next) {
  return last.id == next.id && merge_same_kind(last.event, next.event);
}

std::string request_excerpt(std::string_view request) {
  constexpr std::size_t kMaxBytes = 160;
  const std::string_view head = utf8_head(request.substr(0, request.find('\n')), kMaxBytes);
  return std::string(head) + (head.size() < request.size() ? "…" : "");
}

}  // namespace

Subscription Feed::subscribe(SessionListener listener, const SubscribeOptions& options) {
  Database store = open_store();
  catch_up(store);
  const auto subscriber =
      std::make_shared<Subscribers::Subscriber>(Subscribers::Subscriber{std::move(listener), options});
  subscribers_.post(options.history ? SessionEvent{snapshot(store, options.last)}
                                    : SessionEvent{event::StateChanged{state_}},
                    {subscriber});
  if (state_.question)
    subscribers_.post({event::Asked{id_, state_.question->id, state_.question->question}}, {subscriber});
  return subscribers_.add(subscriber);
}

event::Snapshot Feed::snapshot(Database& store, int last) const {
  event::Snapshot taken{
      find_conversation(store, id_).value_or(ConversationInfo{.id = id_, .profile = profile_}), state_};
  taken.earlier = replay_conversation(store, id_, {job_ ? job_->first_entry : last_entry_ + 1, last},
                                      [&](const Event& event) { taken.events.push_back(event); });
  if (job_) taken.events.insert(taken.events.end(), job_->events.begin(), job_->events.end());
  return taken;
}

void Feed::post_snapshots(Database& store) {
  find_undone_turn(store);
  std::map<int, Subscribers::List> by_length;
  for (const auto& subscriber : subscribers_.all()) {
    if (subscriber->options.history) by_length[subscriber->options.last].push_back(subscriber);
  }
  for (auto& [last, recipients] : by_length)
    subscribers_.post({snapshot(store, last)}, std::move(recipients));
}

void Feed::find_undone_turn(Database& store) {
  const std::optional<PendingUndo> pending = pending_undo(store, id_);
  state_.undone = pending ? std::optional(pending->undone) : std::nullopt;
  if (pending) state_.undone->request = request_excerpt(pending->undone.request);
  post_state();
}

void Feed::catch_up(Database& store) {
  if (job_) return;
  const std::int64_t last = last_entry_id(store, id_);
  if (std::exchange(last_entry_, last) == last) return;
  state_.report.reset();
  post_snapshots(store);
}

void Feed::begin_job() {
  Database store = open_store();
  catch_up(store);
  job_ = Job{std::move(store), last_entry_ + 1};
}

void Feed::publish(const Event& event) {
  if (job_ && (job_->events.empty() || !merge_same_kind(job_->events.back(), event)))
    job_->events.push_back(event);
  subscribers_.post({event});
}

void Feed::restart_at(std::optional<std::int64_t> turn) {
  job_->first_entry = turn ? *turn : last_entry_id(job_->store, id_) + 1;
  post_snapshots(job_->store);
}

void Feed::switch_to(std::string id) {
  id_ = std::move(id);
  state_.report.reset();
  restart_at();
}

void Feed::end_job() {
  std::optional<Job> ended = std::exchange(job_, std::nullopt);
  try {
    if (!ended) return;
    find_undone_turn(ended->store);
    last_entry_ = last_entry_id(ended->store, id_);
  } catch (const Error&) {
    return;  // The next catch_up() posts a new snapshot, or throws.
  }
}

// Abridged, since it goes out with every change of the state.
void Feed::set_report(const UndoReport& report, UndoSummary::Action action) {
  UndoSummary& summary = state_.report.emplace(UndoSummary{action, report});
  const auto cut = [&](auto&... lists) {
    constexpr std::size_t kMaxItems = 500;
    summary.omitted = static_cast<int>(((lists.size() - std::min(lists.size(), kMaxItems)) + ...));
    (lists.resize(std::min(lists.size(), kMaxItems)), ...);
  };
  UndoReport& kept = summary.report;
  cut(kept.reverted, kept.kept, kept.not_saved, kept.repository, kept.build_output, kept.stored);
  kept.request = request_excerpt(report.request);
  kept.attachments.clear();
  kept.corrections.clear();
  post_state();
}

void Feed::clear_report() {
  state_.report.reset();
  post_state();
}

void Feed::set_state(SessionState state) {
  state.undone = std::move(state_.undone);
  state.report = std::move(state_.report);
  state_ = std::move(state);
  post_state();
}

void Feed::post_state() {
  Json json = to_json(state_);
  if (json == posted_state_) return;
  posted_state_ = std::move(json);
  subscribers_.post({event::StateChanged{state_}});
}

}  // namespace automata
