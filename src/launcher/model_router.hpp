#pragma once

#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "launcher/engine.hpp"
#include "net/http_server.hpp"

namespace automata {

/// A server behind the router.
struct Route {
  std::string base_url;
  Engine engine = Engine::llama_cpp;
  ServerNotes notes;
};

struct Routes {
  Route text;
  Route vision;
};

inline constexpr auto kBehindRouter = "127.0.0.1";
inline constexpr auto kRouterPorts = "The router's two models take the ports that follow its own.";

/// One endpoint in front of a text model's server and a vision model's. Each request gets a thread.
class Router {
 public:
  /// Listens at once, and says that it is loading until it is opened.
  Router(const std::string& host, int port);

  void open(const Route& text, const Route& vision);

 private:
  void accept(IncomingRequest request, HttpReply reply);

  const bool loopback_only_;
  std::mutex mutex_;
  std::optional<Routes> routes_;
  std::list<std::future<void>> requests_;  // Only the server's thread touches it.
  HttpServer server_;  // Last, so that its destructor cancels the requests before we wait for them.
};

/// The user's flags for the backend that go to one of the router's two servers.
std::vector<std::string> flags_behind_router(const std::vector<std::string>& flags, const Role& role,
                                             Engine text_engine);

}  // namespace automata
