#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <thread>

#include "assistant/schedule/heartbeat.hpp"

namespace automata {

/// Gives a Heartbeat its threads. One keeps time and does nothing slow; each running task has its own, so
/// none delays a reminder. The destructor stops them all.
class HeartbeatRunner {
 public:
  explicit HeartbeatRunner(assistant::HeartbeatContext context)
      : log_(context.log), heartbeat_(std::move(context)) {}

 private:
  struct RunningTask {
    const assistant::HeartbeatTask* task = nullptr;
    std::atomic<bool> is_done = false;
    std::jthread thread;
  };

  void keep_time(const std::stop_token& stop);
  assistant::Moment beat();
  void start(const assistant::HeartbeatTask& task);

  const std::function<void(const event::Notice&)> log_;
  assistant::Heartbeat heartbeat_;
  std::string last_error_;
  std::mutex mutex_;
  std::condition_variable_any task_ended_;
  bool has_task_ended_ = false;
  std::map<std::string, RunningTask> running_;  ///< By queue.
  std::jthread clock_{[this](const std::stop_token& stop) { keep_time(stop); }};
};

}  // namespace automata
