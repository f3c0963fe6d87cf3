#pragma once

#include <string_view>

#include "model/calls/json_repair.hpp"

namespace automata {

/// Reads the object at the start of `text` in Gemma's notation: bare keys, and strings between <|"|> marks,
/// which a server may have stripped.
JsonReading read_gemma_arguments(std::string_view text);

}  // namespace automata
