#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

namespace automata::edge {

/// Takes a warning for the daemon's log, from any thread.
using Log = std::function<void(const std::string&)>;

/// Does jobs in order, on a thread that starts with the first. What one throws goes to the log.
class Lane {
 public:
  explicit Lane(Log log) : log_(std::move(log)) {}
  ~Lane() { finish(); }
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  /// From any thread. It does nothing once finish() has been called.
  void post(std::function<void()> job);

  /// Returns when the jobs that were posted are done.
  void finish();

 private:
  void work();
  std::function<void()> next_job();

  const Log log_;
  std::mutex mutex_;
  std::condition_variable bell_;
  std::deque<std::function<void()>> jobs_;
  bool is_finishing_ = false;
  std::thread thread_;
};

/// A stop source for many uses: stop() reaches the tokens given out so far, and close() all later ones too.
class ResettableStop {
 public:
  std::stop_token token() const;
  void stop();
  void close();

 private:
  mutable std::mutex mutex_;
  std::stop_source source_;
};

}  // namespace automata::edge
