#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host/subscribers.hpp"
#include "store/database.hpp"

namespace automata {

/// One conversation as its subscribers see it: a snapshot, and then every event from exactly that point on.
/// During a job, the snapshot is the store as it stood before, followed by the job's own events, so nothing
/// is lost or repeated. It only posts events. For one thread at a time.
class Feed {
 public:
  Feed(std::string id, std::string profile, Subscribers& subscribers)
      : id_(std::move(id)), profile_(std::move(profile)), subscribers_(subscribers) {}

  const std::string& id() const { return id_; }
  const SessionState& state() const { return state_; }
  Subscription subscribe(SessionListener listener, const SubscribeOptions& options);

  void begin_job();
  void publish(const Event& event);
  void end_job();

  /// During a job that has undone or redone a turn: the store now counts up to `turn`, or else to its end.
  void restart_at(std::optional<std::int64_t> turn = {});
  /// During a job: the session goes on in another conversation.
  void switch_to(std::string id);

  /// Posted only if it has changed. Its `undone` and `report` are ours to set, since they follow the store.
  void set_state(SessionState state);
  void set_report(const UndoReport& report, UndoSummary::Action action);
  void clear_report();

  /// Posts new snapshots if another process has changed the conversation.
  void catch_up(Database& store);

 private:
  struct Job {
    Database store;
    std::int64_t first_entry = 0;  ///< That it could add.
    std::vector<Event> events;
  };

  event::Snapshot snapshot(Database& store, int last) const;
  void post_snapshots(Database& store);
  void find_undone_turn(Database& store);
  void post_state();

  std::string id_;
  const std::string profile_;
  Subscribers& subscribers_;
  SessionState state_;
  Json posted_state_ = to_json(state_);
  std::optional<Job> job_;
  std::int64_t last_entry_ = 0;  ///< That subscribers know of.
};

}  // namespace automata
