#pragma once

#include <cstddef>
#include <string_view>

namespace automata::terminal {

/// What a person sees as the first character: a letter with its marks, a flag, a family of emoji.
std::string_view first_grapheme(std::string_view text);

/// Measures text in the terminal's columns.
struct Ruler {
  int ambiguous_width = 1;  ///< Of characters such as ① and ○, which East Asian fonts draw wide.

  int grapheme_width(std::string_view grapheme) const;
  int width(std::string_view text) const;
};

}  // namespace automata::terminal
