#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "automata/settings.hpp"
#include "automata/tool.hpp"
#include "host/resident.hpp"
#include "net/websocket.hpp"

namespace automata::web {

struct SiteOptions {
  std::string host = "127.0.0.1";
  int port = 8765;
  bool is_daemon = false;
  std::vector<Tool> tools;  ///< Offered in every conversation, beside those of its settings.
  /// Takes an edge device that has passed the guard. With one, we also listen on the port of `[edge]`, and
  /// speak TLS. Each port calls it on its own thread, and the last `on_close` comes as the Site goes.
  WebSocketAcceptor on_device;
  Listener trace;  ///< Also hears the events of every conversation, on their threads.
};

/// The browser chat and the HTTP API, on threads of their own. When it goes, the turns under way are stopped.
class Site {
 public:
  /// `request` gave `settings`, and is used again for other profiles. Throws Error if it cannot listen.
  Site(Settings settings, SettingsRequest request, const SiteOptions& options);
  ~Site();
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  /// As this machine reaches it, such as "http://127.0.0.1:8765".
  std::string url() const;
  /// Likewise of the edge port, such as "ws://127.0.0.1:8766/". Empty without `on_device`.
  std::string edge_url() const;
  /// With the token.
  std::string link() const;
  /// Good for one use in the next two minutes, and so safe on a command line.
  std::string one_time_link();

  /// Triggered when the first turn begins.
  std::stop_token first_turn() const;

  /// Without `log`. They must not outlive this object.
  ResidentLinks resident_links();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata::web
