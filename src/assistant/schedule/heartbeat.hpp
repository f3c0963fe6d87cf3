#pragma once

#include <map>
#include <mutex>

#include "assistant/schedule/heartbeat_tasks.hpp"

namespace automata::assistant {

/// Decides what is due. It has no thread and never waits: `Resident` gives it threads, and a test a clock.
class Heartbeat {
 public:
  /// Throws Error if the store is damaged.
  explicit Heartbeat(HeartbeatContext world);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  struct Beat {
    std::vector<const HeartbeatTask*>
        due;               ///< The most pressing first. One stays due until it has been done.
    Moment next = kNever;  ///< When more will be, unless the store or the clock is changed.
  };

  /// Fires the jobs that are due. With nothing to do it costs one look at the store's version. For one
  /// thread.
  Beat beat();

  /// From any thread, beside other tasks. Trouble goes to the log, and puts the task off for a while.
  void perform(const HeartbeatTask& task, const std::stop_token& stop);

 private:
  struct Setback {
    int count = 0;
    Moment time;
    std::string error;
  };

  Beat look(Moment now);
  Moment after_pause(const HeartbeatTask& task, Moment due, Moment now);
  void note_setback(const HeartbeatTask& task, const std::string& error);

  HeartbeatContext world_;
  Database store_;
  Moment awake_since_;
  std::vector<std::string> channel_names_;
  std::vector<HeartbeatTask> tasks_;

  std::int64_t store_version_ = 0;
  Moment last_look_;
  Moment calm_until_;
  Moment last_tidied_;

  std::mutex mutex_;
  std::map<const HeartbeatTask*, Setback> setbacks_;
};

}  // namespace automata::assistant
