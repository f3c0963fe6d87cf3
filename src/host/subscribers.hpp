#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "automata/session.hpp"

namespace automata {

/// Delivers events to listeners in order. They are posted under the sender's lock and delivered outside it,
/// so that a listener may send commands. For any thread.
class Subscribers {
 public:
  struct Subscriber {
    SessionListener listener;
    SubscribeOptions options;
    bool is_active = true;
  };
  using List = std::vector<std::shared_ptr<Subscriber>>;

  [[nodiscard]] Subscription add(const std::shared_ptr<Subscriber>& subscriber);
  List all() const;

  void post(SessionEvent event) { post(std::move(event), all()); }
  void post(SessionEvent event, List recipients);

  /// Returns when all that was posted is delivered. Inside a listener it returns false at once, and the
  /// delivery in progress takes the rest.
  bool deliver();

  void publish(SessionEvent event) {
    post(std::move(event));
    deliver();
  }

 private:
  struct Shared {
    std::recursive_mutex delivery;  ///< Taken before `mutex`.
    bool is_delivering = false;
    std::mutex mutex;
    List subscribers;
    std::deque<std::pair<SessionEvent, List>> outbox;
  };
  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();  ///< A subscription may outlive us.
};

}  // namespace automata
