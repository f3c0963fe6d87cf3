#include "mcp/remote_tool.hpp"

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::mcp {
namespace {

// A schema that is too large loses its deeper levels, which then take any value of their type.
void read_parameters(const Json& schema, RemoteTool& tool) {
  constexpr std::size_t kMaxSchemaBytes = std::size_t{32} << 10;
  for (const int depth : {8, 4, 2, 1}) {
    try {
      tool.shape = read_shape(schema, depth);
      tool.parameters = plain_schema(tool.shape);
      if (dump(tool.parameters).size() > kMaxSchemaBytes)
        throw Error("its schema is over the limit of 32 KiB");
      return;
    } catch (const Error&) {
      if (depth == 1) throw;
    }
  }
}

}  // namespace

RemoteTool read_tool(const Json& listed, bool with_header_params) {
  RemoteTool tool{.name = text_at(listed, "name")};
  if (tool.name.empty()) throw Error("it has no name");
  const std::string description = text_at(listed, listed.contains("description") ? "description" : "title");
  tool.description = utf8_head(trim(description), 4096);
  const Json& schema = member(listed, "inputSchema");
  if (dump(schema).size() > std::size_t{1} << 20) throw Error("its schema is over the limit of 1 MiB");
  read_parameters(schema, tool);
  if (with_header_params) tool.header_params = read_header_params(schema);
  return tool;
}

}  // namespace automata::mcp
