#include "os/job_queue.hpp"

#include <utility>

#include "automata/error.hpp"

namespace automata {

void JobQueue::post(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (is_finished_) return;
  jobs_.push_back(std::move(job));
  if (worker_ != std::thread::id()) return;
  // This joins the previous thread, which no longer needs the lock.
  thread_ = std::jthread([this] {
    while (const std::function<void()> next = next_job()) {
      try {
        next();
      } catch (const Cancelled&) {
        continue;
      } catch (const std::exception& error) {
        if (on_error_) on_error_(error.what());
      }
    }
  });
  worker_ = thread_.get_id();
}

std::function<void()> JobQueue::next_job() {
  const std::scoped_lock lock(mutex_);
  if (jobs_.empty()) {
    worker_ = {};
    return nullptr;
  }
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

void JobQueue::finish() {
  const std::scoped_lock finishing(finishing_);
  std::unique_lock lock(mutex_);
  is_finished_ = true;
  lock.unlock();
  thread_ = {};
}

bool JobQueue::is_current_thread() const {
  const std::scoped_lock lock(mutex_);
  return worker_ == std::this_thread::get_id();
}

std::stop_token ResettableStop::token() const {
  const std::scoped_lock lock(mutex_);
  return source_.get_token();
}

// Stop callbacks run without the lock.
void ResettableStop::stop() {
  std::unique_lock lock(mutex_);
  if (source_.stop_requested()) return;
  std::stop_source given_out = std::exchange(source_, {});
  lock.unlock();
  given_out.request_stop();
}

void ResettableStop::close() {
  const std::scoped_lock lock(mutex_);
  source_.request_stop();
}

}  // namespace automata
