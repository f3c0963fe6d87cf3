#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace automata {

/// In one object. Finding a member takes a look at each, so work on all of them grows with the square of
/// this.
inline constexpr std::size_t kMaxJsonMembers = 20'000;

struct ParsedJson {
  std::optional<Json> value;
  std::string passed_limit;  ///< Such as "is over 64 levels deep". Empty if the text is merely not JSON.
};

/// Takes time in proportion to the text, and stops where it passes kMaxJsonDepth or kMaxJsonMembers.
ParsedJson parse_json_within_limits(std::string_view text);

}  // namespace automata
