#pragma once

#include <vector>

#include "agent/loop/taint.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"
#include "undo/unsaved_files.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// What the built-in tools work with. All of it must outlive them.
struct ToolKit {
  const Settings& settings;
  Workspace& workspace;
  UnsavedFiles& unsaved;
  Listener notify;
  Approver approve;
  std::function<Taint()> taint = [] { return Taint::none; };
  bool is_background = false;  ///< As in AgentOptions.
};

/// Those that the settings switch on, in the settings' order. Later layers make the ones that need the model,
/// the memory, the schedule or a device.
std::vector<Tool> built_in_tools(const ToolKit& kit);

Tool read_file_tool(const ToolKit& kit);
Tool write_file_tool(const ToolKit& kit);
Tool edit_file_tool(const ToolKit& kit);
Tool list_dir_tool(const ToolKit& kit);
Tool grep_tool(const ToolKit& kit);
Tool glob_tool(const ToolKit& kit);
Tool run_command_tool(const ToolKit& kit);
Tool update_plan_tool(const ToolKit& kit);
Tool web_search_tool(const ToolKit& kit);
Tool fetch_page_tool(const ToolKit& kit);

/// Its description holds the list of skills, in at most `most_tokens`.
Tool use_skill_tool(const std::vector<Skill>& skills, int most_tokens);

/// A flat schema from "name" or "name?" (optional) and the type.
Json flat_schema(std::initializer_list<std::pair<std::string_view, std::string_view>> parameters);

}  // namespace automata
