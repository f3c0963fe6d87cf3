#include "front/edge/lane.hpp"

#include <utility>

#include "automata/error.hpp"

namespace automata::edge {

void Lane::post(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  if (is_finishing_) return;
  jobs_.push_back(std::move(job));
  if (!thread_.joinable()) thread_ = std::thread(&Lane::work, this);
  bell_.notify_one();
}

void Lane::finish() {
  std::unique_lock lock(mutex_);
  is_finishing_ = true;
  bell_.notify_one();
  std::thread thread = std::move(thread_);
  lock.unlock();
  if (thread.joinable()) thread.join();
}

void Lane::work() {
  while (const std::function<void()> job = next_job()) {
    try {
      job();
    } catch (const Cancelled&) {
      continue;
    } catch (const std::exception& error) {
      log_(error.what());
    }
  }
}

std::function<void()> Lane::next_job() {
  std::unique_lock lock(mutex_);
  bell_.wait(lock, [&] { return is_finishing_ || !jobs_.empty(); });
  if (jobs_.empty()) return nullptr;
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

std::stop_token ResettableStop::token() const {
  const std::lock_guard lock(mutex_);
  return source_.get_token();
}

void ResettableStop::stop() {
  const std::lock_guard lock(mutex_);
  if (source_.request_stop()) source_ = std::stop_source();
}

void ResettableStop::close() {
  const std::lock_guard lock(mutex_);
  source_.request_stop();
}

}  // namespace automata::edge
