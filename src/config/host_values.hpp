#pragma once

#include <string>
#include <vector>

#include "config/value.hpp"

namespace automata {

/// Names or addresses in lower case, each perhaps with a port.
std::vector<std::string> read_hosts(const SettingValue& value);

/// An IPv6 address comes back without brackets.
std::string read_listening_host(const SettingValue& value);

/// As a browser writes them: in lower case, with no path and no default port.
std::vector<std::string> read_origins(const SettingValue& value);

}  // namespace automata
