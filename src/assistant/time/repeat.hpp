#pragma once

#include <cstdint>
#include <string>

#include "assistant/time/locale.hpp"

namespace automata::assistant {

/// A set of days, with a bit for each from Sunday on.
using Weekdays = unsigned;
inline constexpr Weekdays kMondayToFriday = 0b0111110;
inline constexpr Weekdays kWeekend = 0b1000001;
constexpr Weekdays only(std::chrono::weekday day) { return 1U << day.c_encoding(); }

std::chrono::local_days monday_of(std::chrono::local_days day);

struct Repeat {
  /// The store holds these numbers. Seconds are time that has passed; the others go by the wall clock.
  enum class Unit { never = 0, seconds = 1, days = 2, weeks = 3, months = 4 };
  Unit unit = Unit::never;
  std::int64_t every = 1;
  Weekdays weekdays = 0;
  int day_of_month = 0;                 ///< In a month that is too short, its last day.
  std::chrono::local_days first_day{};  ///< From which `every` counts.
  std::chrono::seconds time{};          ///< From midnight. It may reach into the next day.

  bool goes_by_calendar() const { return unit != Unit::never && unit != Unit::seconds; }
  bool falls_on(std::chrono::local_days day) const;

  /// The first run after `now`, or kNever. `last` is an earlier run.
  Moment next(Moment last, Moment now, const Zone& zone) const;

  /// Such as "every weekday at 08:00". Empty if it is never.
  std::string in_words(const Locale& locale) const;

  bool operator==(const Repeat&) const = default;
};

}  // namespace automata::assistant
