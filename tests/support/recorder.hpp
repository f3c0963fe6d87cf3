#pragma once

#include <condition_variable>
#include <deque>

#include "automata/host.hpp"
#include "os/clock.hpp"

namespace automata {

/// A front end that keeps what it hears.
class Recorder {
 public:
  explicit Recorder(Session& session, const SubscribeOptions& options = {})
      : subscription_(session.subscribe(listener(), options)) {}
  explicit Recorder(Host& host) : subscription_(host.subscribe(listener())) {}

  /// Skips to the next event of that kind.
  template <class Kind>
  Kind next() {
    std::unique_lock lock(mutex_);
    while (arrived_.wait_for(lock, Seconds(30), [&] { return !events_.empty(); })) {
      const SessionEvent event = std::move(events_.front());
      events_.pop_front();
      if (const Kind* wanted = event.as<Kind>()) return *wanted;
    }
    throw Error("The event did not come.");
  }

  SessionState until_idle() {
    while (true) {
      if (SessionState state = next<event::StateChanged>().state; !state.busy) return state;
    }
  }

 private:
  SessionListener listener() {
    return [this](const SessionEvent& event) {
      const std::scoped_lock lock(mutex_);
      events_.push_back(event);
      arrived_.notify_all();
    };
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<SessionEvent> events_;
  Subscription subscription_;
};

}  // namespace automata
