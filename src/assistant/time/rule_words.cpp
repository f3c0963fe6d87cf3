#include <array>

#include "assistant/time/time_phrase.hpp"

namespace automata::assistant {
namespace {

std::optional<Period> take_named_rule(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, Period>, 7> kNames = {{
      {"hourly|毎時間|毎時", {Repeat::Unit::seconds, 3600}},
      {"毎分", {Repeat::Unit::seconds, 60}},
      {"daily|everyday|nightly|毎日|毎朝|毎晩|毎夜|毎夕|まいにち", {Repeat::Unit::days}},
      {"weekly|毎週", {Repeat::Unit::weeks}},
      {"biweekly|fortnightly|隔週", {Repeat::Unit::weeks, 2}},
      {"monthly|毎月", {Repeat::Unit::months}},
      {"yearly|annually|毎年", {Repeat::Unit::months, 12}},
  }};
  for (const auto& [names, period] : kNames) {
    if (take_word(text, names)) return period;
  }
  return std::nullopt;
}

// What follows "every" or "each".
std::optional<Period> take_period_of_rule(std::string_view& text) {
  if (const auto period = take_period(text)) return period;
  const int count = take_word(text, "other") ? 2 : 1;
  if (take_word(text, "day") || take_word(text, kPartsOfDay)) return Period{Repeat::Unit::days, count};
  if (take_word(text, "week")) return Period{Repeat::Unit::weeks, count};
  if (take_word(text, "month")) return Period{Repeat::Unit::months, count};
  if (take_word(text, "year")) return Period{Repeat::Unit::months, std::int64_t{12} * count};
  if (take_word(text, "hour")) return Period{Repeat::Unit::seconds, std::int64_t{3600} * count};
  if (take_word(text, "minute")) return Period{Repeat::Unit::seconds, std::int64_t{60} * count};
  // "Every second Monday" may be every other, or one in each month.
  const bool says_second = take_word(text, "second");
  TimePhrase ignored;
  auto rest = text;
  if (take_weekdays(rest, ignored) || take_word(rest, "weekday|weekend|workday"))
    return says_second ? std::nullopt : std::optional(Period{Repeat::Unit::weeks, count});
  if (says_second) return Period{Repeat::Unit::seconds, count};
  return std::nullopt;
}

// "30分ごと". "1日おき" is every other day, but people differ on "2日おき".
std::optional<Period> take_japanese_rule(std::string_view& text) {
  if (take_word(text, "1日おき|隔日")) return Period{Repeat::Unit::days, 2};
  const auto period = take_period(text);
  if (!period) return std::nullopt;
  const bool is_rule =
      take_word(text, "ごと|毎") || (period->unit == Repeat::Unit::seconds && take_word(text, "おき"));
  return is_rule ? period : std::nullopt;
}

}  // namespace

// "3 days", "a week", "2か月", "90 minutes", "1d12h".
std::optional<Period> take_period(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, Period>, 4> kUnits = {{
      {"days|day|d|日間|日", {Repeat::Unit::days}},
      {"weeks|week|w|週間|週", {Repeat::Unit::weeks}},
      {"months|month|か月|ヶ月|ヵ月|カ月|ケ月|箇月", {Repeat::Unit::months}},
      {"years|year|年間|年", {Repeat::Unit::months, 12}},
  }};
  auto after_duration = text;
  const auto duration = take_duration(after_duration);
  auto rest = text;
  const auto count = take_word(rest, "a") ? 1 : take_number(rest);
  for (const auto& [names, period] : kUnits) {
    if (!count || !take_word(rest, names) || after_duration.size() < rest.size()) continue;
    text = rest;
    return Period{period.unit, period.count * *count};
  }
  if (!duration) return std::nullopt;
  text = after_duration;
  return Period{Repeat::Unit::seconds, duration->count()};
}

bool take_rule(std::string_view& text, TimePhrase& phrase) {
  auto rest = text;
  std::optional<Period> rule = take_named_rule(rest);
  if (!rule && take_word(rest, "weekdays|weekday|workdays|workday|平日")) {
    rule = Period{Repeat::Unit::weeks, phrase.every};
    phrase.weekdays |= kMondayToFriday;
  } else if (!rule && (take_word(rest, "weekends") ||
                       (phrase.unit == Repeat::Unit::weeks && take_word(rest, "weekend|末")))) {
    rule = Period{Repeat::Unit::weeks, phrase.every};
    phrase.weekdays |= kWeekend;
  }
  if (!rule) rule = take_word(rest, "every|each") ? take_period_of_rule(rest) : take_japanese_rule(rest);
  if (!rule) return false;
  // In "平日毎朝" the days of the week narrow the daily rule.
  const bool is_narrowed =
      (phrase.unit == Repeat::Unit::weeks && rule->unit == Repeat::Unit::days && rule->count == 1);
  const bool narrows =
      phrase.unit == Repeat::Unit::days && phrase.every == 1 && rule->unit == Repeat::Unit::weeks;
  const bool agrees = phrase.unit == rule->unit && (phrase.every == rule->count || phrase.every == 1);
  if (phrase.unit != Repeat::Unit::never && !is_narrowed && !narrows && !agrees) return false;
  if (!is_narrowed) {
    phrase.unit = rule->unit;
    phrase.every = rule->count;
  }
  text = rest;
  return true;
}

}  // namespace automata::assistant
