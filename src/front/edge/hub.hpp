#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "automata/daemon.hpp"
#include "net/websocket.hpp"

namespace automata::edge {

/// All edge devices of a daemon. It must outlive the server that gives it sockets, and the users of its
/// tools. For any thread.
class Hub {
 public:
  /// The host and the daemon must outlive it. `log` takes warnings, from any thread.
  Hub(Host& host, Daemon& daemon, const std::function<void(const std::string&)>& log);
  ~Hub();
  Hub(const Hub&) = delete;
  Hub& operator=(const Hub&) = delete;

  WebSocketHandlers accept(std::shared_ptr<WebSocket> socket);

  std::vector<Tool> chat_tools();
  /// For check-ins and tasks. These speak only through `notify_user`, which has quiet hours and drops
  /// repeats.
  std::vector<Tool> background_tools();

  /// Ends every session, and takes no more devices.
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata::edge
