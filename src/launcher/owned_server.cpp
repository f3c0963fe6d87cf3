#include "launcher/owned_server.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "launcher/post_mortem.hpp"
#include "launcher/readiness.hpp"
#include "net/hosts.hpp"
#include "net/http_client.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr Seconds kFirstPause{0.5};
constexpr Seconds kLongestPause{30};
constexpr Seconds kSteadyAfter{60};
constexpr int kMaxFailedStarts = 3;

Fd take_port(const ServerSlot& slot, const std::string& host, int port, const std::string& purpose) {
  // An agent that asks whether a server is running holds the claim for an instant.
  for (int attempt = 0; attempt < 5; ++attempt) {
    if (Fd claim = slot.claim()) {
      require_free_port(host, port, purpose);
      return claim;
    }
    pause_for(Seconds(0.02), {});
  }
  throw Error(fmt::format(
      "Port {} is in use by another `local-automata server`. Use that, or choose another --port.{}{}", port,
      purpose.empty() ? "" : " ", purpose));
}

}  // namespace

OwnedServer::OwnedServer(std::string host, int port, const std::string& purpose)
    : host_(std::move(host)),
      port_(port),
      slot_(port, /*shared=*/false),
      claim_(take_port(slot_, host_, port, purpose)) {}

OwnedServer::~OwnedServer() {
  release();
  try {
    if (!claim_) wait_for_end();
  } catch (const std::exception&) {
    return;  // The keeper stops the server all the same.
  }
}

std::string OwnedServer::url() const {
  return fmt::format("http://{}:{}/v1", is_every_address(host_) ? "localhost" : host_in_url(host_), port_);
}

// The keeper kills after five seconds.
void OwnedServer::wait_for_end() const {
  const Stopwatch waiting;
  while (slot_.is_running() && waiting.elapsed() < Seconds(7)) pause_for(Seconds(0.02), {});
}

void OwnedServer::start(ServerCommand command, const Listener& notify, const std::stop_token& stop) {
  command_ = std::move(command);
  launch(notify, stop);
}

void OwnedServer::launch(const Listener& notify, const std::stop_token& stop) {
  hold_ = slot_.start(command_, std::move(claim_));
  wait_until_ready(slot_, url(), Proof::answer, notify, stop);
  up_ = {};
}

// mlx_lm lives on when the thread that runs the model has died, and shows that only in its health. It logs
// each request, so it is asked only until its log ends with two of these: it may have died during the first.
bool OwnedServer::has_failed(const std::stop_token& stop) {
  if (!slot_.is_running()) return true;
  if (command_.notes.mlx_model.empty()) return false;
  const std::string logged = last_lines(slot_.log(), 2);
  if (logged.find("GET /health") != logged.rfind("GET /health")) return false;
  try {
    const HttpResponse health = HttpClient().send(
        {.url = server_root(url()) + "/health", .patience = [] { return Seconds(2); }}, stop);
    return health.status == 503;
  } catch (const NetworkError&) {
    return false;
  }
}

void OwnedServer::revive(const Listener& notify, const std::stop_token& stop) {
  if (!has_failed(stop)) return;
  if (up_.elapsed() > kSteadyAfter) pause_ = {};
  const std::string name = fmt::format("The server for {} on port {}", command_.notes.model, port_);
  std::string trouble = post_mortem(slot_, name + " crashed.");
  for (int failed = 0; failed < kMaxFailedStarts; ++failed) {
    pause_ = std::clamp(pause_ * 2, kFirstPause, kLongestPause);
    notify(event::Notice{event::Notice::Level::warning,
                         fmt::format("{}\nStarting it again in {:g} s.", trouble, pause_.count())});
    release();
    wait_for_end();
    pause_for(pause_, stop);
    try {
      claim_ = take_port(slot_, host_, port_, "");
      launch(notify, stop);
      notify(event::Notice{.text = name + " is ready again."});
      return;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      trouble = error.what();
    }
  }
  throw Error(fmt::format("{} failed to start {} times in a row. {}", name, kMaxFailedStarts, trouble));
}

}  // namespace automata
