#include "agent/loop/tool_offer.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "model/calls/index_text.hpp"
#include "model/calls/tool_names.hpp"
#include "model/model.hpp"

namespace automata {
namespace {

ToolResult describe_indexed(const std::vector<ToolSpec>& specs, const std::vector<IndexItem>& items,
                            const Json& arguments, const ToolContext& context) {
  const std::string name = text_at(arguments, "name");
  if (const ToolSpec* spec = find_tool(name, specs)) {
    return {prompt("index.schema", fmt::arg("name", spec->name), fmt::arg("description", spec->description),
                   fmt::arg("schema", dump(spec->parameters)))};
  }
  const std::vector<IndexItem> found = search_index(items, name);
  if (found.empty()) throw Error(prompt("index.nothing", fmt::arg("name", name)));
  return {
      prompt("index.found", fmt::arg("index", index_text(found, static_cast<int>(context.max_bytes / 4))))};
}

Json name_schema() {
  return {{"type", "object"}, {"properties", {{"name", {{"type", "string"}}}}}, {"required", {"name"}}};
}

}  // namespace

ToolOffer offer_tools(std::vector<Tool> own, std::vector<Tool> others, int window) {
  Request schemas;
  std::vector<IndexItem> items;
  for (const Tool& tool : others) {
    schemas.tools.push_back({tool.name, tool.description, tool.parameters});
    items.push_back({tool.name, tool.description});
  }
  ToolOffer offer{.listed = std::move(own)};
  if (estimate_tokens(schemas) <= window / 5) {
    std::ranges::move(others, std::back_inserter(offer.listed));
    return offer;
  }
  offer.indexed = std::move(others);
  offer.listed.push_back(
      {.name = "describe_tool",
       .description = prompt("index.describe", fmt::arg("index", index_text(items, window / 10))),
       .parameters = name_schema(),
       .run = std::bind_front(describe_indexed, std::move(schemas.tools), items)});
  Json call_schema = name_schema();
  call_schema["properties"]["arguments"] = {{"type", "object"}, {"additionalProperties", true}};
  call_schema["required"].push_back("arguments");
  offer.listed.push_back({std::string(kUseTool), prompt("index.use"), call_schema});
  return offer;
}

}  // namespace automata
