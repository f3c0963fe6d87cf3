#include "assistant/schedule/heartbeat.hpp"

#include <algorithm>

#include "assistant/notify/held_reports.hpp"
#include "assistant/schedule/jobs.hpp"
#include "base/unicode.hpp"
#include "store/errors.hpp"

namespace automata::assistant {

Heartbeat::Heartbeat(HeartbeatContext world)
    : world_(std::move(world)), store_(open_schedule()), awake_since_(world_.clock()) {
  check_whole(store_);
  resume_deliveries(store_, awake_since_);
  for (const Channel& channel : world_.channels) {
    channel_names_.push_back(channel.name);
    tasks_.push_back(delivery_task(world_, channel));
  }
  tasks_.push_back(scheduled_task(world_));
  if (world_.settings.heartbeat.check_in_every.count() > 0) tasks_.push_back(check_in_task(world_, store_));
  if (world_.summarize) tasks_.push_back(summary_task(world_));
}

Heartbeat::Beat Heartbeat::beat() {
  const Moment now = world_.clock();
  // It changes with each commit of another connection, be that another process's or a task's.
  const std::int64_t version = number_in(store_.query("PRAGMA data_version"));
  if (version == store_version_ && now >= last_look_ && now < calm_until_) return {.next = calm_until_};
  Beat found = look(now);
  store_version_ = version;
  last_look_ = now;
  calm_until_ = found.due.empty() ? found.next : now;
  return found;
}

Heartbeat::Beat Heartbeat::look(Moment now) {
  fire_due_jobs(store_, now, awake_since_);
  release_due(store_, channel_names_, now);
  if (std::chrono::abs(now - last_tidied_) > std::chrono::hours(24)) {
    drop_old_notifications(store_, now);
    drop_old_held_reports(store_, now);
    store_.execute("PRAGMA shrink_memory");
    last_tidied_ = now;
  }
  Beat found{.next = std::min(next_job_due(store_), next_release(store_, now))};
  for (const HeartbeatTask& task : tasks_) {
    const Moment due = after_pause(task, task.due(store_, now), now);
    if (due <= now) {
      found.due.push_back(&task);
    } else {
      found.next = std::min(found.next, due);
    }
  }
  return found;
}

Moment Heartbeat::after_pause(const HeartbeatTask& task, Moment due, Moment now) {
  const std::lock_guard lock(mutex_);
  const auto found = setbacks_.find(&task);
  if (found == setbacks_.end() || found->second.time > now) return due;
  const std::chrono::seconds pause(std::min(1 << std::min(found->second.count, 9), 300));
  return std::max<Moment>(due, found->second.time + pause);
}

void Heartbeat::perform(const HeartbeatTask& task, const std::stop_token& stop) {
  try {
    Database store = open_schedule();
    task.run(store, stop);
    const std::lock_guard lock(mutex_);
    setbacks_.erase(&task);
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) note_setback(task, escape_invalid_utf8(error.what()));
  }
}

void Heartbeat::note_setback(const HeartbeatTask& task, const std::string& error) {
  std::unique_lock lock(mutex_);
  Setback& setback = setbacks_[&task];
  const bool is_known = setback.error == error;
  setback = {setback.count + 1, world_.clock(), error};
  lock.unlock();
  if (!is_known) world_.warn(fmt::format("{} failed, and will be tried again. {}", task.name, error));
}

}  // namespace automata::assistant
