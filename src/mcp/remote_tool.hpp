#pragma once

#include <string>
#include <vector>

#include "mcp/header_marks.hpp"
#include "mcp/shape.hpp"

namespace automata::mcp {

struct RemoteTool {
  std::string name;  ///< The server's own.
  std::string description;
  Json parameters;  ///< For the model.
  Shape shape;
  std::vector<HeaderMark> marks;
};

/// From one entry of `tools/list`. Throws Error, with why the tool cannot be offered.
RemoteTool read_tool(const Json& listed, bool reads_marks);

}  // namespace automata::mcp
