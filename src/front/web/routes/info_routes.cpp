#include <array>

#include "agent/history/attachments.hpp"
#include "automata/version.hpp"
#include "front/web/routes/site_routes.hpp"
#include "model/client/probe.hpp"
#include "net/hosts.hpp"
#include "net/url.hpp"

namespace automata::web {
namespace {

Json describe_site(const Settings& settings, const Rooms& rooms, const SiteAbilities& abilities) {
  return {{"version", version()},
          {"language", settings.language},
          {"timezone", settings.timezone},
          {"daemon", abilities.daemon},
          {"edge", abilities.edge},
          {"chat", abilities.chat},
          {"main", abilities.daemon ? Json(rooms.usual_id()) : Json()},
          {"profile", settings.profile},
          {"profiles", settings.profiles},
          {"workdir", settings.workdir.string()},
          {"in_place", settings.in_place},
          {"memory", settings.memory.enabled},
          {"limits", {{"body_bytes", kMostBodyBytes}, {"attachments", kMostAttachments}}}};
}

Json describe_model(const Settings& settings, const std::stop_token& stop) {
  HttpClient http;
  const Probe probe = probe_server(http, endpoint_of(settings), [](const Event&) {}, stop);
  const Url url = parse_url(settings.base_url).value_or(Url());
  Json model = {{"state", std::array{"absent", "loading", "ready"}.at(static_cast<std::size_t>(probe.state))},
                {"base_url", settings.base_url},
                {"auto_start", settings.auto_start},
                {"can_start", can_serve(url)}};
  if (probe.state != Probe::State::ready) return model;
  model["name"] = probe.info.shown_model();
  model["window"] = probe.info.window;
  model["vision"] = probe.info.vision ? Json(*probe.info.vision) : Json();
  return model;
}

}  // namespace

Settings settings_for(const Profiles& profiles, const Call& call) {
  const std::string profile = call.query("profile");
  return profiles.load(profile.empty() ? profiles.first().profile : profile);
}

void add_info_routes(Routes& routes, const Profiles& profiles, const Rooms& rooms,
                     const SiteAbilities& abilities) {
  routes.add("GET", "/api/info",
             [&, abilities](Call& call) { call.answer(describe_site(profiles.first(), rooms, abilities)); });
  if (!abilities.chat) return;
  routes.add("GET", "/api/model",
             [&](Call& call) { call.answer(describe_model(settings_for(profiles, call), rooms.closing())); });
}

}  // namespace automata::web
