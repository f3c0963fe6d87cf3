#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "assistant/time/zone.hpp"

namespace automata::assistant {

/// Text for the user in each language, with a {} for each value.
struct Localized {
  std::string_view en;
  std::string_view ja;
};

/// The user's language and time zone.
struct Locale {
  Locale(std::string_view language, const std::string& zone_name)
      : is_japanese(language == "ja"), zone(zone_name) {}

  template <class... Values>
  std::string format(const Localized& words, const Values&... values) const {
    return fmt::format(fmt::runtime(is_japanese ? words.ja : words.en), values...);
  }

  std::string_view weekday(std::chrono::weekday day) const;

  /// "Tue 2027-01-05 09:00 JST", with seconds if it has any. It can be read back as a `when`.
  std::string date(Moment moment) const;

  bool is_japanese;
  Zone zone;
};

/// "08:00" or "08:00:30".
std::string format_clock_time(std::chrono::seconds since_midnight);

/// `text`, trimmed and with LF line ends. Throws UsageError if it is empty, too long or not UTF-8.
std::string checked_text(std::string_view text, std::size_t max_characters, const Locale& locale);

}  // namespace automata::assistant
