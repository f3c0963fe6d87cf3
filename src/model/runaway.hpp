#pragma once

#include "model/model.hpp"

namespace automata {

/// Ends a reply that keeps repeating one passage, with Stop::runaway, and asks again without thinking when
/// the reasoning passes its budget on a server that cannot hold it to one.
Model with_runaway_guard(Model inner);

/// Whether the text ends in at least four copies of one passage, which together take `least_bytes`.
bool ends_in_repetition(std::string_view text, std::size_t least_bytes);

}  // namespace automata
