#pragma once

#include <nlohmann/json.hpp>

namespace automata {

/// Keys keep their order, because a server's prompt cache holds only while the bytes stay the same.
using Json = nlohmann::ordered_json;

}  // namespace automata
