#pragma once

#include <string>
#include <string_view>

namespace automata {

struct Diff {
  std::string hunks;  ///< Unified, without file headers, and cut after about 64 KiB.
  int added = 0;
  int removed = 0;
};

/// Compares the lines byte for byte.
Diff diff_lines(std::string_view before, std::string_view after);

}  // namespace automata
