#include "host/subscribers.hpp"

#include <utility>

namespace automata {

Subscription Subscribers::add(const std::shared_ptr<Subscriber>& subscriber) {
  const std::scoped_lock lock(shared_->mutex);
  shared_->subscribers.push_back(subscriber);
  return {subscriber.get(), [shared = shared_, subscriber](void*) {
            const std::scoped_lock delivery(shared->delivery);
            const std::scoped_lock removal(shared->mutex);
            subscriber->is_active = false;
            std::erase(shared->subscribers, subscriber);
          }};
}

Subscribers::List Subscribers::all() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->subscribers;
}

void Subscribers::post(SessionEvent event, List recipients) {
  const std::scoped_lock lock(shared_->mutex);
  if (!recipients.empty()) shared_->outbox.emplace_back(std::move(event), std::move(recipients));
}

bool Subscribers::deliver() {
  const std::scoped_lock delivery(shared_->delivery);
  if (std::exchange(shared_->is_delivering, true)) return false;
  for (std::unique_lock lock(shared_->mutex); !shared_->outbox.empty(); lock.lock()) {
    const auto [event, recipients] = std::move(shared_->outbox.front());
    shared_->outbox.pop_front();
    lock.unlock();
    for (const auto& subscriber : recipients) {
      if (subscriber->is_active) subscriber->listener(event);
    }
  }
  shared_->is_delivering = false;
  return true;
}

}  // namespace automata
