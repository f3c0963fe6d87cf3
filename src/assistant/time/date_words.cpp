#include <array>

#include "assistant/time/time_phrase.hpp"
#include "base/text.hpp"

namespace automata::assistant {
namespace {

struct WrittenDate {
  std::optional<int> year;
  std::optional<int> month;
  std::optional<int> day;
  bool may_be_day_first = false;
};

template <std::size_t kCount>
std::optional<int> take_name(std::string_view& text, const std::array<std::string_view, kCount>& names) {
  for (std::size_t at = 0; at < kCount; ++at) {
    if (take_word(text, names[at])) return static_cast<int>(at);
  }
  return std::nullopt;
}

std::optional<int> take_month_name(std::string_view& text) {
  constexpr std::array<std::string_view, 12> kNames = {
      "january|jan", "february|feb", "march|mar",          "april|apr",   "may",          "june|jun",
      "july|jul",    "august|aug",   "september|sept|sep", "october|oct", "november|nov", "december|dec"};
  const auto place = take_name(text, kNames);
  if (!place) return std::nullopt;
  take_word(text, ".");
  return *place + 1;
}

std::optional<int> take_day_name(std::string_view& text) {
  constexpr std::array<std::string_view, 7> kNames = {"sundays|sunday|sun|日曜日|日曜|日",
                                                      "mondays|monday|mon|月曜日|月曜|月",
                                                      "tuesdays|tuesday|tues|tue|火曜日|火曜|火",
                                                      "wednesdays|wednesday|wed|水曜日|水曜|水",
                                                      "thursdays|thursday|thurs|thur|thu|木曜日|木曜|木",
                                                      "fridays|friday|fri|金曜日|金曜|金",
                                                      "saturdays|saturday|sat|土曜日|土曜|土"};
  return take_name(text, kNames);
}

std::optional<int> take_number_before(std::string_view& text, std::string_view mark) {
  auto rest = text;
  const auto number = take_number(rest);
  if (!number || !take_word(rest, mark)) return std::nullopt;
  text = rest;
  return number;
}

// "2027-01-05", "2027/1/5", "1/5", "25.12.2027".
std::optional<WrittenDate> take_numeric_date(std::string_view& text) {
  const auto first = take_number(text);
  if (!first || text.empty() || !contains("-/.", text.substr(0, 1))) return std::nullopt;
  const std::string_view mark = text.substr(0, 1);
  text.remove_prefix(1);
  const auto second = take_number(text);
  const auto third = take_word(text, mark) ? take_number(text) : std::nullopt;
  if (!second) return std::nullopt;
  if (*first >= 1000) return third ? std::optional(WrittenDate{first, second, third}) : std::nullopt;
  if (third ? *third < 1000 : mark != "/") return std::nullopt;
  if (*first > 12) return WrittenDate{third, second, first};
  return WrittenDate{third, first, second, *second <= 12 && first != second};
}

// "2027年1月5日", "令和9年1月5日", "1月5日", "25日".
std::optional<WrittenDate> take_japanese_date(std::string_view& text) {
  constexpr int kYearBeforeReiwa = 2018;
  const bool is_reiwa = take_word(text, "令和");
  WrittenDate date{take_number_before(text, "年"), take_number_before(text, "月"),
                   take_number_before(text, "日")};
  if (!date.day || (date.year && !date.month) || take_word(text, "後|前|間|ごと|おき|毎"))
    return std::nullopt;
  if (is_reiwa && date.year) *date.year += kYearBeforeReiwa;
  return date;
}

// "jan 5", "january 5th, 2027", "5 jan 2027", "5th of january", "25th".
std::optional<WrittenDate> take_english_date(std::string_view& text) {
  WrittenDate date{.month = take_month_name(text)};
  take_word(text, "the");
  date.day = take_number(text);
  if (!date.day || text.starts_with(':')) return std::nullopt;
  const bool is_ordinal = take_word(text, "st|nd|rd|th");
  if (auto rest = text; !date.month) {
    take_word(rest, "of");
    date.month = take_month_name(rest);
    if (date.month) text = rest;
  }
  if (!date.month) return is_ordinal ? std::optional(date) : std::nullopt;
  auto rest = text;
  take_word(rest, ",");
  if (const auto year = take_number(rest); year && *year >= 1000) {
    date.year = year;
    text = rest;
  }
  return date;
}

// "day 25".
std::optional<WrittenDate> take_numbered_day(std::string_view& text) {
  const auto day = take_word(text, "day") ? take_number(text) : std::nullopt;
  return day ? std::optional(WrittenDate{.day = day}) : std::nullopt;
}

}  // namespace

bool take_date(std::string_view& text, TimePhrase& phrase) {
  if (take_word(text, "last day of the month|end of the month|last day|月末|末日|末")) {
    phrase.is_month_end = true;
    return true;
  }
  if (phrase.day) return false;
  for (const auto take : {take_numeric_date, take_japanese_date, take_english_date, take_numbered_day}) {
    auto rest = text;
    const std::optional<WrittenDate> date = take(rest);
    if (!date) continue;
    phrase.year = date->year;
    phrase.month = date->month;
    phrase.day = date->day;
    phrase.may_be_day_first = date->may_be_day_first;
    text = rest;
    return true;
  }
  return false;
}

bool take_weekdays(std::string_view& text, TimePhrase& phrase) {
  const std::string_view before = text;
  const auto first = take_day_name(text);
  if (!first) return false;
  const bool is_plural = trim(before.substr(0, before.size() - text.size())).ends_with("days");
  auto rest = text;
  const auto last = take_word(rest, "-|to|through|〜|~|から") ? take_day_name(rest) : std::nullopt;
  take_word(rest, "まで");
  if (last) text = rest;
  const std::chrono::weekday end(last.value_or(*first));
  for (std::chrono::weekday day(*first); day != end; ++day) phrase.weekdays |= only(day);
  phrase.weekdays |= only(end);
  if ((is_plural || last) && phrase.unit == Repeat::Unit::never) phrase.unit = Repeat::Unit::weeks;
  return true;
}

}  // namespace automata::assistant
