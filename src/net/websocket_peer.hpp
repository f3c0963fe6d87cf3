// Boost is slow to compile, so only the server's own files include this.
#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <functional>
#include <memory>

#include "net/connection.hpp"
#include "net/http_server.hpp"

namespace automata::serving {

namespace http = boost::beast::http;

/// A connection that has asked to become a WebSocket. Only the server's thread touches it.
class SocketPeer {
 public:
  using OnDropped = std::function<void(const SocketPeer*)>;

  /// Answers `request`. `service` must outlive the connection. `on_dropped` is called once, and not from
  /// here.
  static std::shared_ptr<SocketPeer> open(const Connection& connection,
                                          const http::request<http::string_body>& request,
                                          const WebSocketService& service, OnDropped on_dropped);
  virtual ~SocketPeer() = default;

  /// Sends a close frame after the queued messages.
  virtual void begin_close() = 0;
  /// At once.
  virtual void drop() = 0;
};

}  // namespace automata::serving
