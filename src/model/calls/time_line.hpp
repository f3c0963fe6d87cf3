#pragma once

#include "model/model.hpp"

namespace automata {

/// A weak model begins its reply by copying the line that tells it the time. This takes that line off, unless
/// it is all that the model says.
Model without_time_line(Model inner);

}  // namespace automata
