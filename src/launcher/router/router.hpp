#pragma once

#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "launcher/router/routing.hpp"
#include "net/http_server.hpp"

namespace automata {

inline constexpr auto kBehindRouter = "127.0.0.1";
inline constexpr auto kRouterPorts = "The router's two models take the ports that follow its own.";

/// One endpoint before a text model's server and a vision model's. Each request has a thread while it lasts.
class Router {
 public:
  /// Listens at once, and says that it is loading until it is opened.
  Router(const std::string& host, int port);

  void open(const Route& text, const Route& vision);

 private:
  void take(IncomingRequest request, HttpReply reply);

  const bool loopback_only_;
  std::mutex mutex_;
  std::optional<Routes> routes_;
  std::list<std::future<void>> requests_;  // Only the server's thread touches it.
  HttpServer server_;  // Last, so that its end cancels the requests before we wait for them.
};

}  // namespace automata
