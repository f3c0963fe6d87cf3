#pragma once

#include <string_view>

#include "automata/json.hpp"

namespace automata {

/// Adds to an entry's body the fields that the release which stored it did not have. It is done on each read,
/// so that no store has to be rewritten.
void upgrade_entry(std::string_view kind, Json& body);

}  // namespace automata
