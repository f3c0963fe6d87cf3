#pragma once

#include "tools/tools.hpp"

namespace automata {

/// The tools of the settings' MCP servers, named SERVER_tool. The servers begin to start at once, side by
/// side, but one whose code has changed waits for refresh() to ask the user. A server that fails is a Notice.
std::unique_ptr<Extension> mcp_tools(const ToolKit& kit);

}  // namespace automata
