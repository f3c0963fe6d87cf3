#include "assistant/time/time_phrase.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.hpp"

namespace automata::assistant {
namespace {

// It is looked for first, since it may stand after the hour that it settles: "at 8 tonight".
DayPart part_of_day_in(std::string_view text) {
  if (contains_any(replace_all(text, "fortnight", ""), "night|夜|晩")) return DayPart::night;
  if (contains_any(text, "afternoon|evening|夕|午後")) return DayPart::afternoon;
  return contains_any(text, "morning|朝|午前") ? DayPart::morning : DayPart::unknown;
}

bool take_relative_day(std::string_view& text, TimePhrase& phrase) {
  struct Name {
    std::string_view words;
    std::optional<int> TimePhrase::* field;
    int ahead;
  };
  constexpr std::array<Name, 9> kNames = {{
      {"day after tomorrow|明後日|あさって", &TimePhrase::days_ahead, 2},
      {"tomorrow|tmrw|明日|あした|あす|明朝|明晩", &TimePhrase::days_ahead, 1},
      {"today|tonight|this morning|this afternoon|this evening|今日|本日|きょう|今朝|今夜|今晩",
       &TimePhrase::days_ahead, 0},
      {"yesterday|last night|昨日|きのう", &TimePhrase::days_ahead, -1},
      {"this week|今週", &TimePhrase::weeks_ahead, 0},
      {"next week|来週", &TimePhrase::weeks_ahead, 1},
      {"再来週", &TimePhrase::weeks_ahead, 2},
      {"this month|今月", &TimePhrase::months_ahead, 0},
      {"next month|来月", &TimePhrase::months_ahead, 1},
  }};
  for (const auto& [words, field, ahead] : kNames) {
    if ((phrase.*field).value_or(ahead) != ahead || !take_word(text, words)) continue;
    phrase.*field = ahead;
    return true;
  }
  return false;
}

bool take_span(std::string_view& text, TimePhrase& phrase) {
  auto rest = text;
  take_word(rest, "in about|in|within|after|+|pt|あと");
  const auto period = take_period(rest);
  if (!period || phrase.span || phrase.days_ahead || phrase.months_ahead) return false;
  const int sign = take_word(rest, "ago|前") ? -1 : 1;
  take_word(rest, "later|from now|' time|time|後|したら|たったら|経ったら");
  constexpr std::int64_t kMaxCount = 40000;  // Past the limit in any unit, and still within a calendar.
  const int count = sign * static_cast<int>(std::min(period->count, kMaxCount));
  if (period->unit == Repeat::Unit::seconds) phrase.span = std::chrono::seconds(sign * period->count);
  if (period->unit == Repeat::Unit::days) phrase.days_ahead = count;
  if (period->unit == Repeat::Unit::weeks) phrase.days_ahead = 7 * count;
  if (period->unit == Repeat::Unit::months) phrase.months_ahead = count;
  phrase.counts_from_now = true;
  text = rest;
  return true;
}

// What ISO 8601 and similar formats put after a time: ".000", "z", "+09:00", "utc+9".
void take_offset(std::string_view& text, TimePhrase& phrase) {
  if (auto rest = text; take_word(rest, ".") && take_number(rest)) text = rest;
  if (take_word(text, "z|utc|gmt")) phrase.utc_offset = std::chrono::seconds(0);
  auto rest = text;
  const bool is_behind = rest.starts_with('-');
  if (!take_word(rest, "+|-")) return;
  const bool has_minutes = std::min(rest.find_first_not_of("0123456789"), rest.size()) == 4;
  // "9:00-10:00" is a range, not an offset.
  if (is_behind && !phrase.year && !phrase.utc_offset) return;
  const int number = take_number(rest).value_or(9999);
  const int hours = has_minutes ? number / 100 : number;
  const int minutes =
      take_word(rest, ":") ? take_number(rest).value_or(60) : (has_minutes ? number % 100 : 0);
  if (hours > 14 || minutes > 59) return;
  phrase.utc_offset = std::chrono::minutes((is_behind ? -1 : 1) * ((hours * 60) + minutes));
  text = rest;
}

bool take_time(std::string_view& text, TimePhrase& phrase, DayPart part) {
  if (phrase.time) return false;
  phrase.time = take_time_of_day(text, part);
  if (phrase.time) take_offset(text, phrase);
  return phrase.time.has_value();
}

bool take_minor_word(std::string_view& text, TimePhrase& phrase) {
  if (take_word(text, "next|次の|今度の")) {
    phrase.says_next = true;
  } else if (take_word(text, "まで")) {
    phrase.says_until = true;
  } else if (take_word(text, "right now|now|今から|今すぐ|今|いま")) {
    phrase.counts_from_now = true;
  } else if (!take_word(text, kPartsOfDay) &&
             !take_word(
                 text,
                 "at|on|in the|the|of|and|this|coming|starting|from|around|about|sharp|remind me|t|@|,|.|(|)|"
                 "の|には|に|は|と|、|。|・|から|頃|ごろ|ちょうど|朝|昼|夕方|夜|午前中|午前|午後|"
                 "教えて|知らせて|リマインドして|ください")) {
    const std::string_view word = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    if (!phrase.time || !phrase.zone_word.empty() || word.size() < 3 || !take_word(text, word)) return false;
    phrase.zone_word = word;
  }
  return true;
}

}  // namespace

std::optional<TimePhrase> read_time_phrase(std::string_view text) {
  const std::string folded = fold_time_words(text);
  const DayPart part = part_of_day_in(folded);
  TimePhrase phrase;
  for (std::string_view rest = folded; !rest.empty();) {
    const bool is_known = take_rule(rest, phrase) || take_relative_day(rest, phrase) ||
                          take_date(rest, phrase) || take_weekdays(rest, phrase) || take_span(rest, phrase) ||
                          take_time(rest, phrase, part) || take_minor_word(rest, phrase);
    if (!is_known) return std::nullopt;
  }
  // "Every day from Monday to Friday".
  if (phrase.unit == Repeat::Unit::days && phrase.every == 1 && std::popcount(phrase.weekdays) > 1)
    phrase.unit = Repeat::Unit::weeks;
  phrase.span_is_past_the_hour = contains(folded, "毎時") && phrase.span && !contains(folded, "後");
  return phrase;
}

}  // namespace automata::assistant
