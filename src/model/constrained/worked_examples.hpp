#pragma once

#include "model/model.hpp"

namespace automata {

/// The request with short finished tasks before its own messages: those that use only offered tools, or
/// failing those one of a made-up tool. Each text form writes them in its own way.
Request with_worked_examples(Request request);

}  // namespace automata
