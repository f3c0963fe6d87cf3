#pragma once

#include <string_view>
#include <vector>

namespace automata {

/// Pieces of at most `max_bytes`, which must be 8 or more, that add up to the text. Each ends with a line, a
/// sentence or a word, if one ends in its second half.
std::vector<std::string_view> in_parts(std::string_view text, std::size_t max_bytes);

}  // namespace automata
