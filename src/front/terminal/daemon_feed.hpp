#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "front/terminal/daemon_client.hpp"
#include "front/terminal/remote_view.hpp"
#include "front/terminal/worker.hpp"

namespace automata::terminal {

/// Follows the daemon's main conversation on a thread of its own, across restarts, and shows what happens.
class DaemonFeed {
 public:
  struct Asked {
    std::string id;
    Question question;
    std::stop_source closed;  ///< Triggered once it is answered, here or elsewhere.
  };

  /// What became of the work since expect_request().
  struct Result {
    Outcome::Status status = Outcome::Status::failed;
    bool was_refused = false;
  };

  /// What an undo and a redo would name, or 0, and how many snapshots have come.
  struct Turns {
    std::int64_t last = 0;
    std::int64_t undone = 0;
    int snapshots = 0;
  };

  /// `keys`, if there is an editor, is told of work that begins and of messages that reach the model.
  DaemonFeed(const Settings& settings, DaemonClient& client, Display& display, Worker* keys);

  /// Throws Error if the stream is not open within that time, or Cancelled.
  void await_connection(Seconds most, const std::stop_token& stop);

  /// The next question that `after` does not name. Empty once no work is under way, or `stop` is triggered.
  std::optional<Asked> await_question(const std::string& after, const std::stop_token& stop);

  bool is_working() const;
  /// Before a message is sent, so that its work counts as under way. With none, takes that back.
  void expect_request(const std::optional<std::string>& text);
  void expect_undo(bool expected);
  Turns turns() const;
  /// Waits briefly for the snapshot that follows an undo or a redo, so that the next names the right turn.
  void await_snapshot_after(const Turns& before, const std::stop_token& stop);
  Result result() const;
  std::string directory() const;
  int tokens_used() const;

 private:
  void follow(const std::stop_token& stop);
  void take(const Json& json);
  void take_snapshot(const Json& snapshot);
  void take_event(const Event& happened);
  void take_state(const Json& state);
  void take_refusal(const Json& refused);
  void lose_connection(std::string reason);
  void close_question();

  const Words words_;
  DaemonClient& client_;
  Display& display_;
  Worker* const keys_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  RemoteView view_;
  bool is_connected_ = false;
  bool was_lost_ = false;
  std::string trouble_;  ///< Why it is not connected.
  std::string directory_;
  std::int64_t undone_turn_ = 0;
  int snapshots_ = 0;
  bool is_busy_ = false;
  bool has_refusal_ = false;
  std::optional<std::string> unconfirmed_;  ///< Sent from here, and not yet in any `state`.
  std::optional<Asked> asked_;
  Result result_;
  std::jthread thread_;
};

}  // namespace automata::terminal
