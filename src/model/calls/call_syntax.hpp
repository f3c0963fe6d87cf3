#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/calls/markers.hpp"
#include "model/model.hpp"

namespace automata {

inline constexpr std::string_view kToolFence = "```tool";

/// What a call written as text may begin with, in any family's syntax.
Markers call_openers();

/// Reads the calls that begin at the front of `text`, and moves past them. Empty, with `text` unchanged, if
/// that is no call. The names are not checked; `tools` only helps to split one from what follows it.
std::vector<ToolCall> read_written_calls(std::string_view& text, const std::vector<ToolSpec>& tools);

}  // namespace automata
