#pragma once

#include <string_view>

// Guesses from the form of a request, in English or Japanese. They only ever add a hint or bar an action.
namespace automata {

/// Whether it is one question, with no statement beside it.
bool asks_without_telling(std::string_view request);

/// Whether the request only asks what, where, when, who, which or how.
bool asks_for_a_fact(std::string_view request);

}  // namespace automata
