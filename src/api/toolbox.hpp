#pragma once

#include "api/sub_agent.hpp"
#include "mcp/mcp_servers.hpp"
#include "tools/tools.hpp"

namespace automata {

/// Every tool that an agent has, wherever it comes from, and the form in which the model is offered it.
class Toolbox {
 public:
  using RunSubTask = std::function<ToolResult(SubTask, const ToolContext&)>;

  /// Throws UsageError if two tools share a name, or the settings name one that there cannot be.
  Toolbox(const ToolKit& kit, std::vector<Tool> added, RunSubTask run_sub_task);

  /// Waits for the MCP servers that are starting. True if their tools have changed since the last call.
  bool refresh(const std::stop_token& stop);

  void work_in(const std::filesystem::path& directory) { servers_.work_in(directory); }

  bool is_empty() const { return own_.empty() && from_servers_.empty() && !wants("delegate"); }

  /// `window` is in tokens. The tools must not outlive this object.
  ToolOffer offer(int window) const;

 private:
  struct NameInSettings {
    std::string key;
    std::string name;
  };

  bool wants(std::string_view name) const;
  void confirm_names(bool servers_are_up);
  std::vector<Tool> own_tools(int window) const;
  Tool stand_in_for(const Tool& real) const;
  Tool delegate_tool(int window) const;

  const Settings& settings_;
  Listener notify_;
  RunSubTask run_sub_task_;
  std::vector<Tool> own_;
  McpServers servers_;
  std::vector<Tool> from_servers_;
  std::vector<NameInSettings> unconfirmed_;
};

}  // namespace automata
