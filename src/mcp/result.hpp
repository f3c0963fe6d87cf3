#pragma once

#include <string>

#include "automata/tool.hpp"

namespace automata::mcp {

/// From the result of `tools/call`.
ToolResult read_result(const Json& result);

/// One line for the person, from the parameters of `notifications/progress`.
std::string progress_line(const Json& progress);

}  // namespace automata::mcp
