#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

namespace automata {

/// Runs jobs in order, on a thread that exists only while there are any. For any thread.
class JobQueue {
 public:
  /// `on_error` gets the message of what a job throws, unless that is Cancelled.
  explicit JobQueue(std::function<void(const std::string&)> on_error = {}) : on_error_(std::move(on_error)) {}
  ~JobQueue() { finish(); }
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  /// Does nothing after finish().
  void post(std::function<void()> job);
  /// Waits for the jobs that were posted.
  void finish();
  bool is_current_thread() const;

 private:
  std::function<void()> next_job();

  const std::function<void(const std::string&)> on_error_;
  std::mutex finishing_;  ///< So that a second caller of finish() waits too.
  mutable std::mutex mutex_;
  std::deque<std::function<void()>> jobs_;
  std::thread::id worker_;  ///< Of no thread while idle.
  bool is_finished_ = false;
  std::jthread thread_;
};

/// A stop source for repeated use: stop() reaches the tokens given out so far, and close() all later ones
/// too.
class ResettableStop {
 public:
  std::stop_token token() const;
  void stop();
  void close();

 private:
  mutable std::mutex mutex_;
  std::stop_source source_;
};

}  // namespace automata
