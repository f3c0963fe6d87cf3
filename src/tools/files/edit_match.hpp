#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

struct Splice {
  std::size_t offset = 0;
  std::size_t size = 0;
  std::string text;
};

struct EditMatches {
  std::vector<Splice> splices;  ///< In order, and not overlapping.
  bool exact = true;
};

/// Finds `old` in the file, exactly or else in the ways that models misquote a file: other line ends, quotes,
/// widths, spaces or indentation, copied line numbers, doubled escapes. Those only locate: what is spliced in
/// keeps the file's own bytes for the lines that `replacement` leaves as they were.
EditMatches find_edit(std::string_view file, std::string_view old, std::string_view replacement);

struct NearestLines {
  std::size_t first = 0;  ///< From 1.
  std::string text;       ///< Empty when nothing is like it.
};

NearestLines nearest_lines(std::string_view file, std::string_view old);

}  // namespace automata
