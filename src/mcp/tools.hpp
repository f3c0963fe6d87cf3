#pragma once

#include <memory>
#include <string>
#include <vector>

#include "automata/tool.hpp"
#include "mcp/connection.hpp"
#include "mcp/remote_tool.hpp"

// Reads what a server sends for `tools/list` and `tools/call`.
namespace automata::mcp {

struct ToolList {
  std::vector<std::shared_ptr<const RemoteTool>> tools;
  std::vector<std::string> omissions;  ///< A sentence for each thing that is left out.
  std::string digest;                  ///< Of the whole list, as the server sent it.
  Deadline fresh_until = Deadline::max();
};

/// Every page. Throws Error.
ToolList fetch_tools(Connection& connection, Deadline deadline, const std::stop_token& stop);

/// From the result of `tools/call`.
ToolResult read_result(const Json& result);

/// One line for the user, from the parameters of `notifications/progress`.
std::string progress_line(const Json& progress);

}  // namespace automata::mcp
