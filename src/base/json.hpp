#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "automata/json.hpp"

namespace automata {

inline constexpr int kMaxJsonDepth = 64;
/// Per object. Lookup is linear, so visiting every member by key is quadratic in this.
inline constexpr std::size_t kMaxJsonMembers = 20'000;

struct ParsedJson {
  std::optional<Json> value;
  std::string passed_limit;  ///< Such as "is over 64 levels deep". Empty if the text is merely not JSON.
};

/// Takes linear time, and stops at kMaxJsonDepth or kMaxJsonMembers.
ParsedJson parse_json_within_limits(std::string_view text);

/// Empty if `text` is not JSON, or exceeds those limits.
std::optional<Json> parse_json(std::string_view text);

/// Compact, and never throws on bytes that are not UTF-8.
std::string dump(const Json& value);

/// A string without its quotes and escapes; any other value as dump() gives it.
std::string text_or_json(const Json& value);

// Readers for what other programs send: a missing or wrongly typed member reads as null, empty or 0.
const Json& member(const Json& object, std::string_view key);
const Json& first_element(const Json& array);
std::string text_at(const Json& object, std::string_view key);
double number_at(const Json& object, std::string_view key);
int count_at(const Json& object, std::string_view key);
std::optional<bool> flag_at(const Json& object, std::string_view key);

}  // namespace automata
