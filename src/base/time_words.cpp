#include "base/time_words.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

bool is_time_digit(char c) { return c >= '0' && c <= '9'; }
bool is_time_letter(char c) { return c >= 'a' && c <= 'z'; }

void skip_spaces(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
}

/// Takes one of `names`, and gives its place among them. A Latin one must end where the text's word does.
std::optional<int> take_one_of(std::string_view& text, std::string_view names, char separator = ' ') {
  if (text.empty() || !contains(names, text.substr(0, 1))) return std::nullopt;
  for (int place = 0; !names.empty(); ++place) {
    const std::string_view name = names.substr(0, names.find(separator));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    if (name.empty() || name.front() != text.front()) continue;
    const bool runs_on =
        is_time_letter(name.back()) && text.size() > name.size() && is_time_letter(text[name.size()]);
    if (!runs_on && consume(text, name)) return place;
  }
  return std::nullopt;
}

std::optional<int> take_english_number(std::string_view& text) {
  constexpr std::string_view kSmall =
      "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
      "seventeen eighteen nineteen";
  const auto tens = take_one_of(text, "twenty thirty forty fifty sixty seventy eighty ninety");
  if (!tens) return take_one_of(text, kSmall);
  auto rest = text;
  const auto ones = consume(rest, " ") || consume(rest, "-") ? take_one_of(rest, kSmall).value_or(0) : 0;
  if (ones == 0 || ones > 9) return (*tens + 2) * 10;
  text = rest;
  return ((*tens + 2) * 10) + ones;
}

std::optional<int> take_kanji_number(std::string_view& text) {
  const auto size = text.size();
  int total = 0;
  int digits = 0;
  for (int taken = 0; taken < 8; ++taken) {
    if (const auto digit = take_one_of(text, "〇 一 二 三 四 五 六 七 八 九")) {
      digits = (digits * 10) + *digit;
    } else if (const auto power = digits < 10 ? take_one_of(text, "十 百") : std::nullopt) {
      total += std::max(digits, 1) * (*power == 0 ? 10 : 100);
      digits = 0;
    } else {
      break;
    }
  }
  return text.size() == size ? std::nullopt : std::optional(total + digits);
}

/// "90", "1.5", "an", "half an".
std::optional<double> take_amount(std::string_view& text) {
  if (take_word(text, "half an|half a|a half|half|半")) return 0.5;
  if (take_word(text, "a quarter of an|quarter of an")) return 0.25;
  if (take_word(text, "a couple of|a couple")) return 2;
  if (take_word(text, "an|a")) return 1;
  const auto whole = take_number(text);
  if (!whole) return std::nullopt;
  double amount = *whole;
  if (text.size() > 1 && text[0] == '.' && is_time_digit(text[1])) {
    text.remove_prefix(1);
    for (double weight = 0.1; !text.empty() && is_time_digit(text[0]); weight /= 10, text.remove_prefix(1))
      amount += weight * (text[0] - '0');
    skip_spaces(text);
  }
  return take_word(text, "and a half") ? amount + 0.5 : amount;
}

std::optional<int> take_unit_seconds(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, int>, 5> kUnits{{
      {"weeks|week|wks|wk|w|週間|週", 7 * 86400},
      {"days|day|d|日間|日", 86400},
      {"hours|hour|hrs|hr|h|時間", 3600},
      {"minutes|minute|mins|min|m|分間|分", 60},
      {"seconds|second|secs|sec|s|秒間|秒", 1},
  }};
  for (const auto& [names, length] : kUnits)
    if (take_word(text, names)) return length;
  return std::nullopt;
}

}  // namespace

std::string fold_time_words(std::string_view text) {
  const auto narrow = ascii_lower(fold_width(text));
  std::string folded;
  for (auto rest = trim(narrow); !rest.empty();) {
    const bool within_word = !folded.empty() && is_time_letter(folded.back());
    auto number = within_word ? std::nullopt : take_english_number(rest);
    if (!number) number = take_kanji_number(rest);
    if (number) {
      folded += std::to_string(*number);
      continue;
    }
    const char next = rest[0] == '\t' || rest[0] == '\n' || rest[0] == '\r' ? ' ' : rest[0];
    if (next != ' ' || !folded.ends_with(' ')) folded += next;
    rest.remove_prefix(1);
  }
  return folded;
}

bool take_word(std::string_view& text, std::string_view words) {
  if (!take_one_of(text, words, '|')) return false;
  skip_spaces(text);
  return true;
}

std::optional<int> take_number(std::string_view& text) {
  const auto length = std::min(text.find_first_not_of("0123456789"), text.size());
  if (length == 0 || length > 9) return std::nullopt;
  const auto value = static_cast<int>(leading_number(text));
  text.remove_prefix(length);
  skip_spaces(text);
  return value;
}

std::optional<std::chrono::seconds> take_duration(std::string_view& text) {
  std::optional<double> total;
  int last_unit = 0;
  for (auto rest = text;;) {
    const auto amount = take_amount(rest);
    const auto unit = amount ? take_unit_seconds(rest) : std::nullopt;
    if (!amount || !unit || (total && *unit >= last_unit)) break;
    // In "an hour and a half" the half is of the unit before it; in "a day and a half hour" it is not.
    auto after_half = rest;
    const bool half = take_word(after_half, "and a half|半") && !take_unit_seconds(after_half);
    if (half) rest = after_half;
    total = total.value_or(0) + ((*amount + (half ? 0.5 : 0)) * *unit);
    last_unit = *unit;
    text = rest;
    take_word(rest, ", and|and|,|と");
  }
  if (!total) return std::nullopt;
  return std::chrono::seconds(std::llround(*total));
}

std::optional<std::chrono::seconds> parse_duration(std::string_view text) {
  const auto folded = fold_time_words(text);
  std::string_view rest = folded;
  const auto duration = take_duration(rest);
  return rest.empty() ? duration : std::nullopt;
}

}  // namespace automata
