#pragma once

#include <string>
#include <vector>

namespace automata::web {

/// Rows of '1' for dark and '0' for light, without the light margin that a reader needs. Throws Error.
std::vector<std::string> qr_code(const std::string& text);

}  // namespace automata::web
