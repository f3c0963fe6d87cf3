#pragma once

#include <string_view>

#include "front/terminal/output/line.hpp"

namespace automata::terminal {

/// Renders the bold, italic and code of one line of Markdown, on top of `base`.
Line render_emphasis(std::string_view text, Style base = {});

}  // namespace automata::terminal
