#include "assistant/tools/agent_tools.hpp"

#include <algorithm>

#include "assistant/tools/tool_parts.hpp"
#include "base/prompts.hpp"
#include "config/names.hpp"

namespace automata {

std::vector<Tool> resident_tools(const ToolKit& kit) {
  const auto wants = [&](std::string_view name) { return has_tool(kit.settings, name); };
  std::vector<Tool> tools;
  // A job that could set jobs would read its own wording as a request for another.
  if (wants("remind") && !kit.is_background) tools.push_back(assistant::remind_tool(kit));
  if (wants("manage_state")) tools.push_back(assistant::manage_state_tool(kit));
  if (wants("notify_user")) tools.push_back(assistant::notify_user_tool(kit));
  return tools;
}

Settings with_assistant_tools(Settings settings) {
  if (settings.tools == Settings().tools)
    settings.tools.insert(settings.tools.end(), {"remind", "manage_state"});
  return settings;
}

std::string assistant::lines_that_fit(const std::vector<std::string>& lines, std::size_t max_bytes) {
  std::string text;
  std::size_t shown = 0;
  for (; shown < lines.size() && (shown == 0 || text.size() + lines[shown].size() < max_bytes); ++shown)
    text.append(shown == 0 ? "" : "\n").append(lines[shown]);
  if (shown < lines.size()) text += "\n" + prompt("list.more", fmt::arg("count", lines.size() - shown));
  return text;
}

}  // namespace automata
