#pragma once

#include <algorithm>
#include "assistant/time/when.hpp"
#include "base/text.hpp"
#include "base/time_words.hpp"

namespace automata::assistant {

/// What some words say about a time, before the clock and the calendar are consulted.
struct TimePhrase {
  std::optional<std::chrono::seconds> span;  ///< "in 10 minutes".
  std::optional<int> days_ahead;             ///< "tomorrow", "in 3 days".
  std::optional<int> weeks_ahead;            ///< "next week", which needs a weekday.
  std::optional<int> months_ahead;
  bool counts_from_now = false;  ///< "in 3 days", "now": with no time of day it is the present one.

  std::optional<int> year;
  std::optional<int> month;
  std::optional<int> day;
  bool is_month_end = false;
  bool may_be_day_first = false;  ///< "1/5".
  Weekdays weekdays = 0;
  bool says_next = false;
  bool says_until = false;  ///< "まで": a deadline, or the end of a rule.

  std::optional<TimeOfDay> time;
  bool span_is_past_the_hour = false;  ///< "毎時30分".
  std::optional<std::chrono::seconds> utc_offset;
  std::string zone_word;  ///< A word after the time that may be its zone's abbreviation.

  Repeat::Unit unit = Repeat::Unit::never;
  std::int64_t every = 1;

  bool names_a_day() const {
    return days_ahead || weeks_ahead || months_ahead || month || day || is_month_end || weekdays != 0;
  }
};

/// In English or Japanese, with the parts in any order. Empty if a word is unknown, or two disagree.
std::optional<TimePhrase> read_time_phrase(std::string_view text);

struct Period {
  Repeat::Unit unit = Repeat::Unit::never;
  std::int64_t count = 1;
};

inline constexpr std::string_view kPartsOfDay =
    "mornings|morning|afternoons|afternoon|evenings|evening|nights|night";

// The readers of its parts take from the front of folded text, as those of base/time_words.hpp do.
std::optional<Period> take_period(std::string_view& text);
bool take_rule(std::string_view& text, TimePhrase& phrase);
bool take_date(std::string_view& text, TimePhrase& phrase);
bool take_weekdays(std::string_view& text, TimePhrase& phrase);

/// A time on a day. The time may reach into the next day, as in "Friday at midnight".
struct DayAndTime {
  std::chrono::local_days day;
  std::chrono::seconds time;
  Moment moment;
};

/// The time that the phrase names, ignoring its rule. If it leaves the day open, that is the next one that
/// fits; otherwise it may be past. Throws UsageError, with a question, if it is ambiguous.
DayAndTime first_moment(const TimePhrase& phrase, const Locale& locale, Moment now);

/// `phrases` have a "|" between them.
inline bool contains_any(std::string_view text, std::string_view phrases) {
  return std::ranges::any_of(split(phrases, '|'),
                             [&](std::string_view phrase) { return contains(text, phrase); });
}

}  // namespace automata::assistant
