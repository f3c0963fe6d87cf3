#pragma once

#include <string_view>

#include "assistant/time/repeat.hpp"

namespace automata::assistant {

struct Timing {
  Moment first;
  Repeat repeat;
};

/// Works out a time, and a rule if there is one in `repeat` or in `when` itself, in the locale's zone.
/// Throws UsageError, with a question or the remedy, if it is unreadable, ambiguous or past.
Timing resolve_when(std::string_view when, std::string_view repeat, const Locale& locale, Moment now);

}  // namespace automata::assistant
