#include "front/web/feed.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/replay.hpp"
#include "base/json.hpp"
#include "front/web/room_state.hpp"
#include "os/clock.hpp"
#include "store/store.hpp"

namespace automata::web {

Json conversation_json(const ConversationInfo& info, bool is_busy) {
  Json json = {{"id", info.id},
               {"title", info.title},
               {"folder", info.folder.string()},
               {"profile", info.profile},
               {"updated", iso_time(info.updated)},
               {"busy", is_busy}};
  if (!info.excerpt.empty()) json["excerpt"] = info.excerpt;
  return json;
}

Json earlier_json(std::int64_t earlier) { return earlier == 0 ? Json() : Json(earlier); }

void Feed::join(const std::function<HttpReply()>& take_reply, const std::vector<Json>& missed, int last) {
  Database store = open_store();
  catch_up(store);
  const std::string first = snapshot(store, last);
  audience_.join(take_reply(), missed, first, last);
}

// Event by event, since a tree of them all would take many times the room.
std::string Feed::snapshot(Database& store, int last) {
  const ConversationInfo info =
      find_conversation(store, id_).value_or(ConversationInfo{.id = id_, .profile = profile_});
  std::string text = fmt::format(R"({{"type":"snapshot","conversation":{},"state":{},"events":[)",
                                 dump(conversation_json(info, member(state_, "busy") == true)), dump(state_));
  const auto add = [&](const Event& happened) {
    text.append(text.ends_with('[') ? "" : ",").append(dump(to_json(happened)));
  };
  const std::int64_t earlier =
      replay_conversation(store, id_, {work_ ? work_->began_at : last_told_ + 1, last}, add);
  if (work_) std::ranges::for_each(work_->log.events(), add);
  return text.append(fmt::format(R"(],"earlier":{}}})", dump(earlier_json(earlier))));
}

void Feed::look_for_undone_turn(Database& store) {
  const std::optional<PendingUndo> pending = pending_undo(store, id_);
  undone_ = pending ? state_json(pending->undone) : Json();
  set_state(state_);
}

void Feed::send_snapshots(Database& store) {
  look_for_undone_turn(store);
  audience_.send_snapshots([&](int last) { return snapshot(store, last); });
}

void Feed::catch_up(Database& store) {
  if (work_) return;
  const std::int64_t last = last_entry_id(store, id_);
  if (std::exchange(last_told_, last) == last) return;
  report_ = nullptr;
  send_snapshots(store);
}

void Feed::begin_work() {
  Database store = open_store();
  catch_up(store);
  work_ = Work{std::move(store), last_told_ + 1};
}

void Feed::publish(const Event& happened) {
  if (work_) work_->log.add(happened);
  audience_.tell(to_json(happened));
}

void Feed::restart_at(std::optional<std::int64_t> turn) {
  work_->began_at = turn ? *turn : last_entry_id(work_->store, id_) + 1;
  send_snapshots(work_->store);
}

void Feed::end_work() {
  std::optional<Work> ended = std::exchange(work_, std::nullopt);
  try {
    if (!ended) return;
    look_for_undone_turn(ended->store);
    last_told_ = last_entry_id(ended->store, id_);
  } catch (const Error&) {
    return;  // The next look at the store sends a new snapshot, or the error.
  }
}

void Feed::set_report(Json report) {
  report_ = std::move(report);
  set_state(state_);
}

void Feed::set_state(Json state) {
  state["undone"] = undone_;
  state["report"] = report_;
  if (state == state_) return;
  state_ = std::move(state);
  Json event = {{"type", "state"}};
  event.update(state_);
  audience_.tell(event);
}

}  // namespace automata::web
