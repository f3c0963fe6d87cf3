#pragma once

#include "assistant/notify/outbox.hpp"

namespace automata::assistant {

/// The desktop, ntfy and the webhook, where the settings enable them.
std::vector<NotificationChannel> external_channels(const Settings& settings);

/// Sends one channel's pending deliveries, and records the results.
struct Dispatcher {
  NotificationChannel channel;
  Locale locale;
  Clock clock;
  std::function<void(const std::string&)> warn;

  /// Returns when nothing more is due, or at the first temporary failure. Throws Cancelled.
  void deliver_due(Database& store, const std::stop_token& stop) const;
};

}  // namespace automata::assistant
