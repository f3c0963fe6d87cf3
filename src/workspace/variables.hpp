#pragma once

#include <string_view>

namespace automata {

/// Whether a program that the model can question may have this environment variable. It may if builds are
/// known to use it and its value shows no secret, or if its value cannot be one.
bool is_harmless_variable(std::string_view name, std::string_view value);

/// Such a variable is the way to the network, even with a login in it.
bool is_proxy_variable(std::string_view name);

}  // namespace automata
