#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

namespace automata {

/// Carries the bytes of one reply from the thread that writes it to the server's, on which it is made.
class HttpOutbox {
 public:
  /// What the request allows.
  struct Options {
    bool chunked = true;  ///< Without it, a stream ends with the connection.
    bool keep_alive = false;
    bool head_only = false;
    std::size_t backlog_bytes = 0;
  };
  enum class State { open, finished, abandoned };
  struct Batch {
    std::string bytes;
    State state = State::open;
  };

  /// `wake` is called, from any thread, when there is something to take.
  HttpOutbox(const Options& options, std::function<void()> wake)
      : options_(options), wake_(std::move(wake)) {}

  const Options& options() const { return options_; }
  std::stop_token hang_up() const { return hang_up_.get_token(); }

  /// False once it is closed, or the reply has ended.
  bool put(std::string_view bytes, State then);
  /// As put, but false instead of waiting.
  bool put_unless_behind(std::string_view bytes, std::size_t max_unsent);

  // For the server's thread.
  Batch take();
  void close();

 private:
  bool add(std::string_view bytes, State then);

  const Options options_;
  const std::thread::id server_thread_ = std::this_thread::get_id();
  std::stop_source hang_up_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::function<void()> wake_;  // Empty once closed.
  Batch unsent_;
};

}  // namespace automata
