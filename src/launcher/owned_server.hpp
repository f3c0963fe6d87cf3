#pragma once

#include <stop_token>
#include <string>

#include "automata/events.hpp"
#include "launcher/server_slot.hpp"
#include "os/clock.hpp"

namespace automata {

/// A port of a ModelServer, and the engine on it, which ends with this object.
class OwnedServer {
 public:
  /// Takes the port's slot, so that a port in use shows before any download. `purpose` is for that error.
  OwnedServer(std::string host, int port, const std::string& purpose);
  /// Waits for the engine's end, so that the port is free again.
  ~OwnedServer();
  OwnedServer(const OwnedServer&) = delete;
  OwnedServer& operator=(const OwnedServer&) = delete;

  const std::string& host() const { return host_; }
  int port() const { return port_; }
  /// The base URL by which this machine reaches it.
  std::string url() const;
  const ServerSlot& slot() const { return slot_; }

  /// Returns once the model answers.
  void start(ServerCommand command, const Listener& notify, const std::stop_token& stop);

  /// If the engine has died, shows its last lines and starts it again, after a pause that grows with each
  /// crash. Throws Error when three starts in a row have failed.
  void revive(const Listener& notify, const std::stop_token& stop);

  /// Has the engine stop, without waiting.
  void release() { hold_ = {}; }

 private:
  void launch(const Listener& notify, const std::stop_token& stop);
  bool has_failed(const std::stop_token& stop);
  void wait_for_end() const;

  std::string host_;
  int port_;
  ServerSlot slot_;
  ServerCommand command_;
  Fd claim_;
  Fd hold_;
  Stopwatch up_;
  Seconds pause_{0};
};

}  // namespace automata
