#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mcp/transport/transport.hpp"

namespace automata::mcp {

/// An argument that the stateless revision repeats in an HTTP header, because of its `x-mcp-header`.
struct HeaderParam {
  std::string name;
  std::vector<std::string> path;  ///< From the top of the arguments.
};

/// Throws Error if one breaks the rules, and then the tool must not be offered.
std::vector<HeaderParam> read_header_params(const Json& schema);

Headers param_headers(const std::vector<HeaderParam>& params, const Json& arguments);

/// In Base64 if a header could not carry it as it is.
std::string as_header_value(std::string_view text);

}  // namespace automata::mcp
