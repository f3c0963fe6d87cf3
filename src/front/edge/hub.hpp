#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "automata/events.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"
#include "net/websocket.hpp"

namespace automata::edge {

/// All edge devices of a daemon. It must outlive the server that gives it sockets, and the users of its
/// tools. For any thread.
class Hub {
 public:
  /// `log` takes warnings and `trace` the events of every session, from any thread.
  Hub(Settings settings, const std::function<void(const std::string&)>& log, const Listener& trace);
  ~Hub();
  Hub(const Hub&) = delete;
  Hub& operator=(const Hub&) = delete;

  WebSocketHandlers accept(std::shared_ptr<WebSocket> socket);

  std::vector<Tool> chat_tools();
  /// For check-ins and tasks. These speak only through `notify_user`, which has quiet hours and drops
  /// repeats.
  std::vector<Tool> background_tools();

  /// Speaks it on the device with a session that was used last, if there is one. Does not wait.
  void announce(const event::Announcement& said);

  /// Ends every session, and takes no more devices. The next daemon writes their summaries.
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata::edge
