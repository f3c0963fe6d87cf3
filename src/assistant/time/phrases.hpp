#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace automata::assistant {

/// `phrases` have a "|" between them.
inline bool holds_any(std::string_view text, std::string_view phrases) {
  return std::ranges::any_of(split(phrases, '|'),
                             [&](std::string_view phrase) { return contains(text, phrase); });
}

}  // namespace automata::assistant
