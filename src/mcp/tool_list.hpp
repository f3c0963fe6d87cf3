#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mcp/connection.hpp"
#include "mcp/remote_tool.hpp"

namespace automata::mcp {

struct ToolList {
  std::vector<std::shared_ptr<const RemoteTool>> tools;
  std::vector<std::string> omissions;  ///< A sentence for each thing that is left out.
  std::string digest;                  ///< Of all that the server said of its tools.
  Deadline fresh_until = Deadline::max();
};

/// Every page. Throws Error.
ToolList fetch_tools(Connection& connection, Deadline deadline, const std::stop_token& stop);

}  // namespace automata::mcp
