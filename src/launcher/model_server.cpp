#include <fmt/format.h>

#include <list>

#include "automata/error.hpp"
#include "automata/server.hpp"
#include "launcher/engine_flags.hpp"
#include "launcher/owned_server.hpp"
#include "launcher/router/router.hpp"

namespace automata {
namespace {

constexpr int kMaxInstances = 64;
constexpr int kLastPort = 65535;

void check_options(const ServerOptions& options) {
  const bool routes = options.backend == "router";
  check_backend_args(options.backend_args);
  if (options.instances < 1 || options.instances > kMaxInstances)
    throw UsageError(fmt::format("--instances must be from 1 to {}.", kMaxInstances));
  if (routes && options.instances > 1)
    throw UsageError("--instances does not go with the router, which has its own two. Use --parallel.");
  if (const int ports = routes ? 3 : options.instances; options.port > kLastPort - ports + 1) {
    throw UsageError(fmt::format("That takes {} ports from {} on, and the last is {}. Choose a lower --port.",
                                 ports, options.port, kLastPort));
  }
}

}  // namespace

struct ModelServer::State {
  ServerOptions options;
  std::vector<std::string> urls;
  std::list<OwnedServer> engines;
  std::optional<OwnedServer> routers_port;
  std::optional<Router> router;

  explicit State(ServerOptions wanted) : options(std::move(wanted)) {
    if (!options.on_event) options.on_event = [](const Event&) {};
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // They stop side by side.
  ~State() {
    for (OwnedServer& engine : engines) engine.release();
  }

  void take_ports() {
    if (options.backend == "router") {
      urls = {routers_port.emplace(options.host, options.port, "").url()};
      for (const int offset : {1, 2})
        engines.emplace_back(kBehindRouter, options.port + offset, kRouterPorts);
      router.emplace(options.host, options.port);
      routers_port->slot().leave_notes({.thinking = options.thinking.value_or(false)});
      return;
    }
    for (int offset = 0; offset < options.instances; ++offset) {
      const std::string purpose = offset == 0 ? "" : "--instances takes the ports that follow --port.";
      urls.push_back(engines.emplace_back(options.host, options.port + offset, purpose).url());
    }
  }

  // One after another: the first may have the download to do, and loads share one disk.
  void start_engines(const std::stop_token& stop) {
    const Machine machine = inspect_machine(options.writable_folders);
    const std::vector<Supplies> supplies = gather_supplies(options, machine, stop);
    const Machine share{.memory = machine.memory / std::ssize(engines), .gpu_memory = machine.gpu_memory};
    std::vector<Route> routes;
    routes.reserve(engines.size());
    for (OwnedServer& engine : engines) {
      const Supplies& supplied = supplies[router ? routes.size() : 0];
      ServerOptions own = options;
      own.host = engine.host();
      own.port = engine.port();
      if (router)
        own.backend_args = flags_behind_router(own.backend_args, supplied.role, supplies.front().role.engine);
      const ServerCommand command = engine_command(supplied, own, share, engine.slot());
      engine.start(command, options.on_event, stop);
      routes.push_back({engine.url(), supplied.role.engine, command.notes});
    }
    if (router) router->open(routes.front(), routes.back());
  }
};

ModelServer::ModelServer(const ServerOptions& options, const std::stop_token& stop)
    : state_(std::make_unique<State>(options)) {
  check_options(options);
  state_->take_ports();
  state_->start_engines(stop);
}

ModelServer::~ModelServer() = default;
ModelServer::ModelServer(ModelServer&&) noexcept = default;
ModelServer& ModelServer::operator=(ModelServer&&) noexcept = default;

std::string ModelServer::url() const { return state_->urls.front(); }

std::vector<std::string> ModelServer::urls() const { return state_->urls; }

void ModelServer::wait(const std::stop_token& stop) const {
  try {
    while (true) {
      for (OwnedServer& engine : state_->engines) engine.revive(state_->options.on_event, stop);
      pause_for(Seconds(0.25), stop);
    }
  } catch (const Cancelled&) {
    return;
  }
}

}  // namespace automata
