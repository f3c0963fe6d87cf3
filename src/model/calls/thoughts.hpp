#pragma once

#include "model/model.hpp"

namespace automata {

/// Moves reasoning that a server left in the text, between any family's tags, to where it belongs.
Model with_thoughts_apart(Model inner);

}  // namespace automata
