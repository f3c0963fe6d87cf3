#pragma once

#include "model/model.hpp"

namespace automata {

/// Ends a reply that keeps repeating one passage, with Stop::runaway, and asks again without thinking when
/// the reasoning passes its budget on a server that cannot hold it to one.
Model with_runaway_guard(Model inner);

}  // namespace automata
