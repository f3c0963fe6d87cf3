#pragma once

#include <map>
#include <mutex>

#include "assistant/schedule/heartbeat_tasks.hpp"

namespace automata::assistant {

/// Decides what is due. It has no thread and never waits: the daemon gives it threads, and a test a clock.
class Heartbeat {
 public:
  /// Throws Error if the store is damaged, and UsageError if two channels have one name.
  explicit Heartbeat(HeartbeatContext context);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  struct Beat {
    std::vector<const HeartbeatTask*> due;  ///< The most urgent first. Each stays due until it is done.
    Moment next = kNever;                   ///< When more is due, unless the store or the clock changes.
  };

  /// Fires the jobs that are due. When idle, it only reads the store's version. For one thread.
  Beat beat();

  /// From any thread, beside other tasks. An error is logged, and the task is retried after a pause.
  void perform(const HeartbeatTask& task, const std::stop_token& stop);

 private:
  struct Failure {
    int count = 0;
    Moment time;
    std::string error;
  };

  Beat poll(Moment now);
  Moment after_backoff(const HeartbeatTask& task, Moment due, Moment now);
  void record_failure(const HeartbeatTask& task, const std::string& error);

  HeartbeatContext context_;
  Database store_;
  Moment started_at_;
  std::vector<std::string> channel_names_;
  std::vector<HeartbeatTask> tasks_;

  std::int64_t store_version_ = 0;
  Moment last_poll_;
  Moment idle_until_;
  Moment last_pruned_;

  std::mutex mutex_;
  std::map<const HeartbeatTask*, Failure> failures_;
};

}  // namespace automata::assistant
