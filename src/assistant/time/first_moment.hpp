#pragma once

#include "assistant/time/time_phrase.hpp"

namespace automata::assistant {

/// A time on a day. The time may reach into the next day, as in "Friday at midnight".
struct DayAndTime {
  std::chrono::local_days day;
  std::chrono::seconds time;
  Moment moment;
};

/// What the phrase points at, leaving its rule aside. Where it leaves the day open, that is the next one that
/// fits; else it may be past. Throws UsageError, with a question, where it could mean several.
DayAndTime first_moment(const TimePhrase& phrase, const Locale& locale, Moment now);

}  // namespace automata::assistant
