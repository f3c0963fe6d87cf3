#include "automata/doctor.hpp"
#include "model/client/probe.hpp"
#include "net/url.hpp"

namespace automata {

ServerStatus server_status(const Settings& settings, const std::stop_token& stop) {
  HttpClient http;
  const Probe probe = probe_server(http, endpoint_of(settings), [](const Event&) {}, stop);
  ServerStatus status{.can_start = can_serve(parse_url(settings.base_url).value_or(Url()))};
  if (probe.state == Probe::State::loading) status.state = ServerStatus::State::loading;
  if (probe.state != Probe::State::ready) return status;
  return {ServerStatus::State::ready, status.can_start, probe.info.shown_model(), probe.info.window,
          probe.info.vision};
}

}  // namespace automata
