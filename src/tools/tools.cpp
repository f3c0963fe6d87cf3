#include "tools/tools.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/unicode.hpp"
#include "config/names.hpp"

namespace automata {
namespace {

// Each also needs a row in built_in_tool_table(), by which agent.toml is checked before any tool
// is made.
std::vector<Tool> make_all_tools(const ToolKit& kit) {
  return {read_file_tool(kit),  write_file_tool(kit), edit_file_tool(kit),   list_dir_tool(kit),
          grep_tool(kit),       glob_tool(kit),       run_command_tool(kit), update_plan_tool(kit),
          web_search_tool(kit), fetch_page_tool(kit)};
}

std::vector<std::string> wanted_tool_names(const Settings& settings) {
  std::vector<std::string> names;
  for (const std::string& given : settings.tools) {
    if (std::ranges::count(built_in_tool_names(), names.emplace_back(canonical_tool_name(given))) == 0)
      throw UsageError(fmt::format("`tools` names \"{}\", which is no built-in tool.", given));
  }
  if (settings.planning) names.emplace_back("update_plan");
  if (!settings.web.search_url.empty()) names.insert(names.end(), {"web_search", "fetch_page"});
  return names;
}

class FixedTools : public Extension {
 public:
  explicit FixedTools(std::vector<Tool> tools) : tools_(std::move(tools)) {}

  void add_tools(ToolOffer& offer) override {
    for (const Tool& tool : tools_) {
      std::erase_if(offer.listed, [&](const Tool& other) { return other.name == tool.name; });
      offer.listed.push_back(tool);
    }
  }

 private:
  std::vector<Tool> tools_;
};

std::size_t end_of_part(std::string_view most) {
  for (const std::string_view mark : {"\n", "。", ". ", " "}) {
    const std::size_t at = most.rfind(mark);
    if (at != std::string_view::npos && at >= most.size() / 2) return at + mark.size();
  }
  return most.size();
}

}  // namespace

std::unique_ptr<Extension> built_in_tools(const ToolKit& kit) {
  const std::vector<Tool> all = make_all_tools(kit);
  std::vector<Tool> tools;
  for (const std::string& name : wanted_tool_names(kit.settings)) {
    const auto tool = std::ranges::find(all, name, &Tool::name);
    if (tool != all.end() && std::ranges::count(tools, name, &Tool::name) == 0) tools.push_back(*tool);
  }
  return std::make_unique<FixedTools>(std::move(tools));
}

std::unique_ptr<Extension> caller_tools(const ToolKit& kit, std::vector<Tool> tools) {
  if (tools.empty()) return std::make_unique<Extension>();
  const std::vector<std::string> wanted = wanted_tool_names(kit.settings);
  const std::vector<Tool> ours = make_all_tools(kit);
  for (Tool& tool : tools) {
    const auto namesake = std::ranges::find(ours, tool.name, &Tool::name);
    const bool is_taken = std::ranges::count(tools, tool.name, &Tool::name) > 1 ||
                          (namesake != ours.end() && std::ranges::count(wanted, tool.name) > 0);
    if (tool.name.empty() || !tool.run || is_taken) {
      throw UsageError(
          fmt::format("The tool \"{}\" needs a function, and a name that no other tool has.", tool.name));
    }
    // One that replaces ours, such as another web search, is trusted no more than ours was.
    if (namesake != ours.end()) tool.taint = std::max(tool.taint, namesake->taint);
  }
  return std::make_unique<FixedTools>(std::move(tools));
}

Json flat_schema(std::initializer_list<std::pair<std::string_view, std::string_view>> parameters) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (const auto& [marked, type] : parameters) {
    const std::string name(marked.substr(0, marked.find('?')));
    schema["properties"][name] = {{"type", type}};
    if (name == marked) schema["required"].push_back(name);
  }
  return schema;
}

std::vector<std::string_view> in_parts(std::string_view text, std::size_t max_bytes) {
  std::vector<std::string_view> parts;
  while (text.size() > max_bytes) {
    parts.push_back(text.substr(0, end_of_part(utf8_head(text, max_bytes))));
    text.remove_prefix(parts.back().size());
  }
  parts.push_back(text);
  return parts;
}

}  // namespace automata
