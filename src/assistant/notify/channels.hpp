#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "assistant/notify/outbox.hpp"
#include "automata/error.hpp"
#include "automata/settings.hpp"

namespace automata::assistant {

/// The channel will never take this message, so it is not tried again.
struct Rejected : Error {
  using Error::Error;
};

/// The channel asks for a pause.
struct Throttled : Error {
  Throttled(const std::string& message, std::chrono::milliseconds asked) : Error(message), pause(asked) {}
  std::chrono::milliseconds pause;
};

struct Channel {
  std::string name;
  /// Throws Cancelled, or an Error whose message holds no secret.
  std::function<void(const event::Announcement&, const std::stop_token&)> send;
};

/// Those of the desktop, ntfy and the webhook that the settings switch on.
std::vector<Channel> outside_channels(const Settings& settings);

/// Takes what a channel is owed to it, and notes how that went.
struct Dispatcher {
  Channel channel;
  Locale locale;
  Clock clock;
  std::function<void(const std::string&)> warn;

  /// Returns when nothing more is due, or at the first failure that may pass. Throws Cancelled.
  void deliver_due(Database& store, const std::stop_token& stop) const;
};

}  // namespace automata::assistant
