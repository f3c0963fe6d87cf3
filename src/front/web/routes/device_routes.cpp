#include "front/web/headers.hpp"
#include "front/web/pairing.hpp"
#include "front/web/routes/site_routes.hpp"
#include "net/address.hpp"

namespace automata::web {

void add_device_routes(Routes& routes, EdgeCertificate* certificate) {
  routes.add("GET", "/edge", [certificate](Call&) {
    if (certificate == nullptr) throw HttpError(404, kDevicesAreOff);
    throw HttpError(400, "This is a WebSocket. A proxy in front of it must pass Upgrade and Connection on.");
  });
  routes.add("GET", kCertificatePath, [certificate](Call& call) {
    if (certificate == nullptr) throw HttpError(404, kDevicesAreOff);
    if (!certificate->is_ours()) throw HttpError(404, "The certificate is the user's own. Ask its issuer.");
    // By this type, iOS offers to install it.
    call.take_reply().send(200, page_headers("application/x-x509-ca-cert"), certificate->current().issuer());
  });
}

void add_pairing_route(Routes& routes, const Settings& settings, EdgeCertificate* certificate, int edge_port,
                       const std::string& token) {
  routes.add("GET", "/api/pairing", [&settings, certificate, edge_port, &token](Call& call) {
    if (certificate == nullptr) throw HttpError(404, kDevicesAreOff);
    call.answer(
        describe_pairing(settings, edge_port, token, certificate->current(Seconds(0)), own_addresses()));
  });
}

}  // namespace automata::web
