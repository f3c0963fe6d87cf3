#include "config/time_values.hpp"

#include <vector>

#include "base/text.hpp"
#include "base/time_words.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

using MaybeTime = std::optional<std::chrono::seconds>;

MaybeTime time_of_day_in(const toml::node& node) {
  if (node.is_string()) return parse_time_of_day(node.ref<std::string>());
  if (!node.is_time()) return std::nullopt;
  const toml::time& time = node.ref<toml::time>();
  return std::chrono::hours(time.hour) + std::chrono::minutes(time.minute) +
         std::chrono::seconds(time.second);
}

// A profile needs a way to take back what the top of the file has set.
bool says_never(const toml::node& node) {
  if (node.is_string()) {
    const std::string word = as_ascii_word(node.ref<std::string>());
    return word.empty() || is_among(word, "0 off never none");
  }
  if (node.is_array()) return node.as_array()->empty();
  return (node.is_boolean() && !node.ref<bool>()) || (node.is_integer() && node.ref<std::int64_t>() == 0);
}

std::vector<MaybeTime> ends_of_range(std::string_view text) {
  std::string range = replace_all(fold_width(text), "まで", "");
  for (const char* dash : {"~", "〜", "ー", "−", "‐", "–", "—", "―", "から", " to "})
    range = replace_all(range, dash, "-");
  std::vector<MaybeTime> ends;
  for (const std::string_view end : split(range, '-')) ends.push_back(parse_time_of_day(trim(end)));
  return ends;
}

}  // namespace

std::chrono::seconds read_time_of_day(const SettingValue& value) {
  const MaybeTime time = time_of_day_in(value.node());
  if (!time) value.reject("a time of day such as \"03:00\"");
  return *time;
}

std::chrono::seconds read_interval(const SettingValue& value) {
  if (says_never(value.node())) return {};
  const auto interval = value.is_text() ? parse_duration(value.text()) : std::nullopt;
  if (!interval) value.reject(R"(a duration with its unit, such as "30m" or "2h", or else "off")");
  return *interval;
}

std::optional<HeartbeatSettings::Hours> read_hours(const SettingValue& value) {
  if (says_never(value.node())) return std::nullopt;
  std::vector<MaybeTime> ends;
  if (value.is_text()) ends = ends_of_range(value.text());
  if (const toml::array* list = value.node().as_array()) {
    for (const toml::node& item : *list) ends.push_back(time_of_day_in(item));
  }
  const MaybeTime from = ends.size() == 2 ? ends.front() : std::nullopt;
  const MaybeTime until = ends.size() == 2 ? ends.back() : std::nullopt;
  if (!from || !until || *from == *until) value.reject("two different times of day, such as \"22:00-07:00\"");
  return HeartbeatSettings::Hours{*from, *until};
}

}  // namespace automata
