#pragma once

#include <string>
#include <vector>

#include "automata/json.hpp"
#include "automata/settings.hpp"
#include "net/tls.hpp"

namespace automata::web {

inline constexpr auto kCertificatePath = "/certificate.crt";

inline constexpr auto kDevicesAreOff =
    "Edge devices are off. Set `enabled = true` under [edge] in agent.toml, and for a tablet also "
    "`host = \"0.0.0.0\"`. Then start `local-automata daemon` anew.";

/// What `GET /api/pairing` answers. `addresses` are this machine's, the best first.
Json describe_pairing(const Settings& settings, int port, const std::string& token,
                      const TlsIdentity& certificate, const std::vector<std::string>& addresses);

}  // namespace automata::web
