#pragma once

#include <string_view>

#include "front/terminal/output/line.hpp"
#include "front/terminal/output/ruler.hpp"

namespace automata::terminal {

/// Stands for a tab wherever text has to be measured.
inline constexpr std::string_view kTabSpaces = "    ";

/// The line as one or more rows, none wider than `columns`, cut as its Fit says.
Lines rows_of(const Line& line, int columns, const Ruler& ruler);

}  // namespace automata::terminal
