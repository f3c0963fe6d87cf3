#pragma once

#include "automata/events.hpp"

namespace automata {

/// Passes every event on, and adds a debug notice for each request that begins and each call that ends.
Listener with_debug_trace(Listener listener);

}  // namespace automata
