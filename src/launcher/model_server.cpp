#include <fmt/format.h>

#include "automata/error.hpp"
#include "automata/server.hpp"
#include "base/text.hpp"
#include "launcher/server_slot.hpp"
#include "os/clock.hpp"

namespace automata {

struct ModelServer::State {
  ServerSlot slot;
  std::string url;
  Fd hold;

  explicit State(int port) : slot(port, /*shared=*/false) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // Waits, so that the port is free again when the owner is gone. The keeper kills after five seconds.
  ~State() {
    if (!std::exchange(hold, {})) return;
    const Stopwatch waiting;
    try {
      while (slot.is_running() && waiting.elapsed() < Seconds(7)) pause_for(Seconds(0.02), {});
    } catch (const std::exception&) {
      return;  // The keeper stops the server all the same.
    }
  }
};

ModelServer::ModelServer(const ServerOptions& options, const std::stop_token& stop)
    : state_(std::make_unique<State>(options.port)) {
  ServerOptions heard = options;
  if (!heard.on_event) heard.on_event = [](const Event&) {};
  const std::string host = options.host == "0.0.0.0" || options.host == "::" ? "localhost" : options.host;
  state_->url = fmt::format("http://{}:{}/v1", contains(host, ":") ? "[" + host + "]" : host, options.port);
  Fd claim = state_->slot.claim();
  if (!claim)
    throw Error(fmt::format(
        "Port {} is in use by another `local-automata server`. Use that, or choose another --port.",
        options.port));
  state_->hold = state_->slot.start(heard, std::move(claim), stop);
  state_->slot.wait_until_ready(state_->url, heard.on_event, stop);
}

ModelServer::~ModelServer() = default;
ModelServer::ModelServer(ModelServer&&) noexcept = default;
ModelServer& ModelServer::operator=(ModelServer&&) noexcept = default;

std::string ModelServer::url() const { return state_->url; }

void ModelServer::wait(const std::stop_token& stop) const {
  try {
    while (state_->slot.is_running()) pause_for(Seconds(0.5), stop);
  } catch (const Cancelled&) {
    return;
  }
  state_->slot.report_death();
}

}  // namespace automata
