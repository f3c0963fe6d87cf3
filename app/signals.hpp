#pragma once

#include <stop_token>
#include <thread>

namespace automata {

/// Turns SIGINT, SIGTERM and SIGHUP into a stop token. A second one ends the process at once.
/// Make it before any other thread, so that all of them have those signals blocked.
class Signals {
 public:
  Signals();
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  std::stop_token stop() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread waiter_;
};

}  // namespace automata
