#include "front/web/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "front/web/guard.hpp"
#include "front/web/qr_code.hpp"
#include "net/url.hpp"

namespace automata::web {
namespace {

// The best first. Ours is made for the address, which needs no DNS; the user's is most likely for a name.
std::vector<std::string> hosts_for_devices(const Settings& settings, const TlsIdentity& certificate,
                                           const std::vector<std::string>& addresses) {
  const std::string& listening = settings.edge.host;
  if (is_loopback_only(listening)) return {};
  std::vector<std::string> hosts = is_every_address(listening) ? addresses : std::vector{listening};
  for (const std::string& name : settings.web.host_names) {
    const std::string host = name_in(name);
    if (!host.empty() && !is_loopback_only(host) && std::ranges::count(hosts, host) == 0)
      hosts.push_back(host);
  }
  std::ranges::stable_partition(hosts, [&](const std::string& host) { return certificate.covers(host); });
  return hosts;
}

std::string objection_to(const TlsIdentity& certificate, const std::string& host) {
  if (!certificate.is_valid_at(std::chrono::system_clock::now()))
    return "The certificate has run out, or is not valid yet, so browsers will object. Renew it.";
  if (certificate.covers(host)) return "";
  return fmt::format(
      "The certificate is not for {}, so browsers will object. Add a name that it is for to `host_names` "
      "under [web].",
      host);
}

}  // namespace

Json describe_pairing(const Settings& settings, int port, const std::string& token,
                      const TlsIdentity& certificate, const std::vector<std::string>& addresses) {
  std::vector<std::string> hosts = hosts_for_devices(settings, certificate, addresses);
  const bool reachable = !hosts.empty();
  if (!reachable) hosts.push_back(local_address_for(settings.edge.host));
  const std::string root = fmt::format("https://{}:{}", host_in_url(hosts.front()), port);
  const std::string url = root + "/voice?token=" + token;
  Json pairing = {{"url", url},
                  {"fingerprint", fingerprint_of(certificate.certificate())},
                  {"reachable", reachable},
                  {"other_hosts", std::vector(hosts.begin() + 1, hosts.end())},
                  {"qr", qr_code(url)}};
  if (const std::string objection = objection_to(certificate, hosts.front()); !objection.empty())
    pairing["warning"] = objection;
  if (settings.edge.tls_certificate.empty()) {
    pairing["certificate_url"] = root + kCertificatePath;
    pairing["issuer_fingerprint"] = fingerprint_of(certificate.issuer());
  }
  return pairing;
}

}  // namespace automata::web
