#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <vector>

#include "automata/settings.hpp"
#include "automata/tool.hpp"

namespace automata {

/// The MCP servers of the settings. For one thread at a time, which is also the only one that `notify` hears.
class McpServers {
 public:
  /// Begins to start them, side by side, and returns at once. With none it starts no thread.
  /// One whose code has changed waits for refresh() to ask `approve`.
  McpServers(const Settings& settings, const Listener& notify, const Approver& approve);
  ~McpServers();
  McpServers(const McpServers&) = delete;
  McpServers& operator=(const McpServers&) = delete;

  /// Waits for those that are starting, and fetches the lists that have changed. True if tools() is not what
  /// it was. Cheap when there is nothing to do. A server that fails is reported as a Notice; throws only
  /// Cancelled.
  bool refresh(const std::stop_token& stop);

  /// The conversation's directory, which servers are given as their root from the next refresh() on. Until
  /// this is called, that is `workdir`.
  void work_in(const std::filesystem::path& directory);

  /// Named NAME_tool, in a stable order. They must not outlive this object.
  std::vector<Tool> tools() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata
