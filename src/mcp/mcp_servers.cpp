#include "mcp/mcp_servers.hpp"

#include <thread>

#include "config/code_trust.hpp"
#include "mcp/server.hpp"
#include "mcp/tool_namer.hpp"
#include "os/files.hpp"

namespace automata {

struct McpServers::State {
  fs::path directory;
  bool has_directory = true;  ///< An agent with `tools = []` makes none.
  std::vector<std::unique_ptr<mcp::Server>> servers;
  mcp::ToolNamer namer;
  std::vector<Tool> tools;
  bool changed = false;  ///< Outlasts a refresh that is cancelled half way.

  void gather_tools();
};

void McpServers::State::gather_tools() {
  for (const auto& server : servers) {
    const std::string& name = server->settings().name;
    for (const auto& remote : server->tools()) {
      if (mcp::ToolNamer::needs_no_mending(name, remote->name)) namer.name(name, remote->name);
    }
  }
  tools.clear();
  for (const auto& server : servers) {
    // `readOnlyHint` is only the server's word, and undo should not rest on that.
    const Tool::Effect effect =
        has_directory && mcp::is_local(server->settings()) ? Tool::Effect::writes_any : Tool::Effect::none;
    for (const auto& remote : server->tools()) {
      tools.push_back({namer.name(server->settings().name, remote->name), remote->description,
                       remote->parameters, effect,
                       [owner = server.get(), remote](const Json& arguments, const ToolContext& context) {
                         return owner->call(*remote, arguments, context);
                       }});
    }
  }
}

McpServers::McpServers(const Settings& settings, const Listener& notify, const Approver& approve) {
  if (settings.mcp_servers.empty()) return;
  state_ = std::make_unique<State>();
  state_->directory = real_path(settings.workdir);
  std::error_code ignored;
  state_->has_directory = !settings.tools.empty() || fs::is_directory(state_->directory, ignored);
  const mcp::Surroundings around{state_->directory,
                                 directories_open_to_commands(settings),
                                 {settings.api_key_env, settings.speech.api_key_env}};
  for (const McpServer& server : settings.mcp_servers)
    state_->servers.push_back(
        std::make_unique<mcp::Server>(server, around, settings.mcp_call_timeout, notify, approve));
}

McpServers::~McpServers() {
  if (!state_) return;
  std::vector<std::jthread> closers;  // Each server may take seconds to end.
  closers.reserve(state_->servers.size());
  for (auto& server : state_->servers) closers.emplace_back([&server] { server.reset(); });
}

bool McpServers::refresh(const std::stop_token& stop) {
  if (!state_) return false;
  for (const auto& server : state_->servers) {
    if (server->refresh(state_->directory, stop)) state_->changed = true;
  }
  if (state_->changed) state_->gather_tools();
  return std::exchange(state_->changed, false);
}

void McpServers::work_in(const fs::path& directory) {
  if (state_) state_->directory = directory;
}

std::vector<Tool> McpServers::tools() const { return state_ ? state_->tools : std::vector<Tool>(); }

}  // namespace automata
