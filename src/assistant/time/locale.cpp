#include "assistant/time/locale.hpp"

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::assistant {

std::string_view Locale::weekday(std::chrono::weekday day) const {
  return split(is_japanese ? "日 月 火 水 木 金 土" : "Sun Mon Tue Wed Thu Fri Sat", ' ')[day.c_encoding()];
}

std::string Locale::date(Moment moment) const {
  return format({"{0} {1} {2} {3}", "{1}({0}) {2} {3}"}, weekday(std::chrono::weekday(zone.day_of(moment))),
                zone.format("%Y-%m-%d", moment), format_clock_time(zone.time_of(moment)),
                zone.format("%Z", moment));
}

std::string format_clock_time(std::chrono::seconds since_midnight) {
  const auto total = since_midnight.count();
  const std::string seconds = total % 60 == 0 ? "" : fmt::format(":{:02}", total % 60);
  return fmt::format("{:02}:{:02}{}", total / 3600, total / 60 % 60, seconds);
}

std::string checked_text(std::string_view text, std::size_t max_characters, const Locale& locale) {
  if (text.size() > max_characters * 4 || count_characters(text) > max_characters) {
    throw UsageError(locale.format({"The text is over the limit of {} characters. Shorten it.",
                                    "本文が上限の{}文字を超えています。短くしてください。"},
                                   max_characters));
  }
  if (!is_utf8(text)) {
    throw UsageError(locale.format({"The text is not UTF-8. Check the terminal's encoding.",
                                    "本文が UTF-8 ではありません。端末の文字コードを確認してください。"}));
  }
  const std::string plain = as_plain_lines(text);
  if (trim(fold_width(plain)).empty())
    throw UsageError(
        locale.format({"The text is empty. Say what it is about.", "本文が空です。内容を書いてください。"}));
  return std::string(trim(plain));
}

}  // namespace automata::assistant
