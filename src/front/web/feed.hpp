#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "agent/history/stored_conversations.hpp"
#include "front/web/audience.hpp"
#include "front/web/live_log.hpp"
#include "store/database.hpp"

namespace automata::web {

/// One conversation as its clients see it: a snapshot, and then every event from exactly that point on.
/// While work is under way, the snapshot is the store as it stood before, and then the work's own events,
/// so nothing is lost or doubled. For one thread at a time.
class Feed {
 public:
  Feed(std::string id, std::string profile) : id_(std::move(id)), profile_(std::move(profile)) {}

  /// Takes the reply only once the conversation has been read, so that a failure can still be answered.
  void join(const std::function<HttpReply()>& take_reply, const std::vector<Json>& missed, int last);
  Audience& audience() { return audience_; }
  const Json& state() const { return state_; }

  void begin_work();
  void publish(const Event& happened);
  void end_work();

  /// During work that has undone or redone a turn: the store now counts up to `turn`, or else to its end.
  void restart_at(std::optional<std::int64_t> turn = {});

  /// Told only if it has changed. `undone` and `report` are added here, since they follow the store.
  void set_state(Json state);
  /// Of an undo, a redo or a retry; null for none. It stands until the conversation goes on.
  void set_report(Json report);

  /// Sends a new snapshot if the store has moved on without us.
  void catch_up(Database& store);

 private:
  struct Work {
    Database store;
    std::int64_t began_at = 0;  ///< The first entry that it could add.
    LiveLog log;
  };

  std::string snapshot(Database& store, int last);
  void send_snapshots(Database& store);
  void look_for_undone_turn(Database& store);

  std::string id_;
  std::string profile_;
  Audience audience_;
  Json state_ = Json::object();
  Json undone_;
  Json report_;
  std::optional<Work> work_;
  std::int64_t last_told_ = 0;  ///< The last entry that the clients know of.
};

/// As the list and a snapshot give it.
Json conversation_json(const ConversationInfo& info, bool is_busy);

/// What a client gives as `before` to get the part before this one; null if there is none.
Json earlier_json(std::int64_t earlier);

}  // namespace automata::web
