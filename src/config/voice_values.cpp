#include "config/voice_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "base/time_words.hpp"

namespace automata {

std::filesystem::path read_optional_path(const SettingValue& value) {
  return value.text().empty() ? std::filesystem::path() : value.path(value.text());
}

std::chrono::seconds read_watch_interval(const SettingValue& value) {
  const auto interval = value.is_text() ? parse_duration(value.text()) : std::nullopt;
  if (!interval) value.reject(R"(a duration with its unit, such as "90s" or "5m")");
  return *interval;
}

std::string read_spoken_language(const SettingValue& value) {
  std::string code = replace_all(as_ascii_word(value.text()), "_", "-");
  if (code.empty() || code == "auto") return code;
  const std::string_view language = split(code, '-').front();
  const bool is_code = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos &&
                       (language.size() == 2 || language.size() == 3);
  // These name a country, and are often taken for its language.
  if (!is_code || is_among(language, "jp cn kr us gb"))
    value.reject(R"(a language's code, such as "en", "ja", "zh" or "ko", or else "auto")");
  return code;
}

std::string read_voice(const SettingValue& value) {
  if (value.node().is_integer()) return fmt::to_string(value.integer(0, std::numeric_limits<int>::max()));
  if (!value.is_text()) value.reject("a name in quotes, or a whole number");
  return std::string(trim(value.text()));
}

}  // namespace automata
