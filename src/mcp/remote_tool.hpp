#pragma once

#include <string>
#include <vector>

#include "mcp/header_params.hpp"
#include "mcp/shape.hpp"

namespace automata::mcp {

struct RemoteTool {
  std::string name;  ///< The server's own.
  std::string description;
  Json parameters;  ///< For the model.
  Shape shape;
  std::vector<HeaderParam> header_params;
};

/// From one entry of `tools/list`. Throws Error, with why the tool cannot be offered.
RemoteTool read_tool(const Json& listed, bool with_header_params);

}  // namespace automata::mcp
