#include "host/heartbeat_runner.hpp"

#include <algorithm>

#include "os/machine.hpp"

namespace automata {

void HeartbeatRunner::keep_time(const std::stop_token& stop) {
  // No timer runs through a suspend, follows the wall clock and sees another process's commit on every
  // system.
  constexpr std::chrono::milliseconds kMaxSleep(500);
  while (!stop.stop_requested()) {
    const assistant::Moment next = beat();
    std::unique_lock lock(mutex_);
    task_ended_.wait_for(lock, stop, std::min(next - assistant::real_now(), kMaxSleep),
                         [&] { return std::exchange(has_task_ended_, false); });
  }
  for (auto& [queue, running] : running_) running.thread.request_stop();
}

assistant::Moment HeartbeatRunner::beat() {
  try {
    // Before the store is read, or a task that ends meanwhile would be found due and be done twice.
    std::erase_if(running_, [](const auto& running) { return running.second.is_done.load(); });
    const assistant::Heartbeat::Beat found = heartbeat_.beat();
    for (const assistant::HeartbeatTask* task : found.due) start(*task);
    last_error_.clear();
    return found.next;
  } catch (const std::exception& error) {
    if (std::exchange(last_error_, error.what()) != error.what())
      log_({event::Notice::Level::warning, "The schedule stands still. " + last_error_});
    return assistant::kNever;
  }
}

void HeartbeatRunner::start(const assistant::HeartbeatTask& task) {
  RunningTask& running = running_[task.queue];
  if (running.thread.joinable()) {
    if (running.task->name == task.preempts) running.thread.request_stop();
    return;
  }
  running.task = &task;
  running.thread = std::jthread([this, &running](const std::stop_token& stop) {
    heartbeat_.perform(*running.task, stop);
    trim_heap();
    running.is_done = true;
    const std::scoped_lock lock(mutex_);
    has_task_ended_ = true;
    task_ended_.notify_one();
  });
}

}  // namespace automata
