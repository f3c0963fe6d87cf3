#include "tools/tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "automata/error.hpp"
#include "config/names.hpp"

namespace automata {

std::vector<Tool> built_in_tools(const ToolKit& kit) {
  const std::map<std::string, Tool (*)(const ToolKit&)> makers = {{"read_file", read_file_tool},
                                                                  {"write_file", write_file_tool},
                                                                  {"edit_file", edit_file_tool},
                                                                  {"list_dir", list_dir_tool},
                                                                  {"grep", grep_tool},
                                                                  {"glob", glob_tool},
                                                                  {"run_command", run_command_tool},
                                                                  {"update_plan", update_plan_tool},
                                                                  {"web_search", web_search_tool},
                                                                  {"fetch_page", fetch_page_tool}};
  std::vector<std::string> names = kit.settings.tools;
  if (kit.settings.planning) names.emplace_back("update_plan");
  if (!kit.settings.web.search_url.empty()) names.insert(names.end(), {"web_search", "fetch_page"});
  std::vector<Tool> tools;
  for (const std::string& given : names) {
    const std::string name = canonical_tool_name(given);
    if (std::ranges::count(built_in_tool_names(), name) == 0)
      throw UsageError(fmt::format("`tools` names \"{}\", which is no built-in tool.", given));
    if (makers.contains(name) && std::ranges::count(tools, name, &Tool::name) == 0)
      tools.push_back(makers.at(name)(kit));
  }
  return tools;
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

}  // namespace automata
