#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace automata {

/// Such as "10m", "1h30m", "90 minutes", "half an hour", "１０分" or "1時間半". A bare number is rejected.
std::optional<std::chrono::seconds> parse_duration(std::string_view text);

/// Since midnight, of such as "03:00", "7:45pm", "noon", "７：４５" or "午後3時半". A bare number is
/// rejected.
std::optional<std::chrono::seconds> parse_time_of_day(std::string_view text);

// The rest is for parsers of longer phrases. Each `take_` reads from the front of folded text, skips the
// spaces after what it read, and leaves the text as it was if it finds nothing.

/// Narrow, in lower case and trimmed, with digits for numbers written as English words or in kanji.
std::string fold_time_words(std::string_view text);

/// The first of `words`, which have a "|" between them, that is there. A Latin word must end there too.
bool take_word(std::string_view& text, std::string_view words);

/// At most nine digits.
std::optional<int> take_number(std::string_view& text);

std::optional<std::chrono::seconds> take_duration(std::string_view& text);

struct TimeOfDay {
  /// What the words say about the half of the day.
  enum class Form {
    certain,    ///< "8am", "08:00", "20時", "朝8時".
    hour_mark,  ///< "8時", which is mostly of a 24-hour clock.
    bare,       ///< "8", "8 o'clock".
  };
  std::chrono::seconds since_midnight{};  ///< 24 hours or more for "25時", "tonight at 1" and "midnight".
  Form form = Form::certain;
};

enum class DayPart { unknown, morning, afternoon, night };

/// `part` is what earlier words have said, as "tonight" does.
std::optional<TimeOfDay> take_time_of_day(std::string_view& text, DayPart part = DayPart::unknown);

}  // namespace automata
