#include <algorithm>

#include "assistant/notify/channels.hpp"
#include "base/unicode.hpp"

namespace automata::assistant {
namespace {

bool is_outside(const Delivery& delivery) {
  return delivery.channel != kScreen && delivery.channel != kConversation;
}

// Both must hold, since a day may pass with the machine asleep.
bool is_hopeless(const Delivery& delivery, Moment now) {
  return is_outside(delivery) && delivery.tries >= 12 &&
         now - delivery.notification.time > std::chrono::hours(24);
}

// Returns whether the channel may be given its next message at once.
bool note_failure(const Dispatcher& dispatcher, Database& store, const Delivery& delivery,
                  const std::exception& failure) {
  const Moment now = dispatcher.clock();
  const std::string error = escape_invalid_utf8(failure.what());
  if (dynamic_cast<const Rejected*>(&failure) != nullptr || is_hopeless(delivery, now)) {
    mark_failed(store, delivery, error, std::nullopt);
    dispatcher.warn(fmt::format("A notification by {} is given up: {}", delivery.channel, error));
    return true;
  }
  std::chrono::milliseconds pause = std::chrono::seconds(1 << std::min(delivery.tries - 1, 10));
  const auto* throttled = dynamic_cast<const Throttled*>(&failure);
  if (throttled != nullptr) pause = std::max(pause, throttled->pause);
  const Moment next_try = now + std::min<std::chrono::milliseconds>(pause, kLongestPause);
  mark_failed(store, delivery, error, next_try);
  if (throttled != nullptr) pause_channel(store, delivery.channel, next_try);
  if (delivery.tries == 1)
    dispatcher.warn(
        fmt::format("A notification by {} failed, and will be tried again: {}", delivery.channel, error));
  return false;
}

}  // namespace

void Dispatcher::deliver_due(Database& store, const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    const std::optional<Delivery> delivery = take_delivery(store, channel.name, clock());
    if (!delivery) return;
    Notification notification = delivery->notification;
    if (is_outside(*delivery) && notification.source == kFromReminder &&
        clock() - notification.due > std::chrono::minutes(1))
      notification.is_late = true;
    try {
      channel.send(announcement_of(notification, locale), stop);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& failure) {
      if (note_failure(*this, store, *delivery, failure)) continue;
      return;
    }
    mark_delivered(store, *delivery);
  }
}

}  // namespace automata::assistant
