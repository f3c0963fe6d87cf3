#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

struct Diff {
  std::string hunks;  ///< Unified, without file headers, and cut after about 64 KiB.
  int added = 0;
  int removed = 0;
};

struct DiffLine {
  char mark;  ///< '-', '+' or ' '.
  std::string_view text;
};

/// Every line of both, in order.
std::vector<DiffLine> edit_script(std::span<const std::string_view> before,
                                  std::span<const std::string_view> after);

/// Compares the lines byte for byte.
Diff diff_lines(std::string_view before, std::string_view after);

}  // namespace automata
