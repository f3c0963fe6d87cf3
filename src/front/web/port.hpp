#pragma once

#include <functional>
#include <future>
#include <list>
#include <string>

#include "front/web/guard.hpp"
#include "front/web/router.hpp"
#include "net/http_server.hpp"

namespace automata::web {

/// The web port has all routes. The edge port, which is the one to open to a network, has few.
enum class PortKind { web, edge };

/// One listening port: its guard, its routes, and a thread for each call running.
class Port {
 public:
  struct Options {
    PortKind kind = PortKind::web;
    std::string host;
    int number = 0;
    TlsSource tls;
    WebSocketAcceptor on_device;
  };

  /// Throws Error if it cannot listen.
  Port(const Options& options, const Settings& settings, const std::string& token,
       const std::function<Routes(Guard&)>& make_routes);

  int number() const { return server_.port(); }
  /// As this machine reaches it, such as "127.0.0.1:8765".
  std::string authority() const;
  Guard& guard() { return guard_; }
  const Routes& routes() const { return routes_; }

 private:
  bool is_for_the_socket(const IncomingRequest& request) const;
  std::optional<HttpRefusal> screen(const IncomingRequest& request) const;
  void take(IncomingRequest request, HttpReply reply);

  const Options options_;
  Guard guard_;
  const Routes routes_;
  std::list<std::future<void>> calls_;  // Only the server's thread touches it.
  HttpServer server_;
};

}  // namespace automata::web
