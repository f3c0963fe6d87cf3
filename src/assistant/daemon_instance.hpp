#pragma once

#include <optional>
#include <string>

#include "os/fd.hpp"

namespace automata {

/// The id of the conversation that the daemon keeps.
inline constexpr auto kMainConversation = "main";

/// Being the one daemon of this data directory. That ends with the object, or with our process.
class DaemonInstance {
 public:
  /// Throws Error if another is running.
  DaemonInstance();

  /// Tells other processes where we listen.
  void publish(const std::string& url) const;

 private:
  Fd lock_;
};

/// Such as "http://127.0.0.1:8765"; empty text while it is starting. Nothing if no daemon runs.
std::optional<std::string> running_daemon_url();

/// What the HTTP API wants. It is made on first use, and kept in the data directory.
std::string access_token();

/// Replaces it, which locks out every browser and device from the next start of a server on.
std::string renew_access_token();

}  // namespace automata
