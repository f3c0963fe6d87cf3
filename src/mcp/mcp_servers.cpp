#include "mcp/mcp_servers.hpp"

namespace automata {

struct McpServers::State {};

McpServers::McpServers(const Settings& /*settings*/, Listener /*notify*/) {}

McpServers::~McpServers() = default;

bool McpServers::refresh(const std::stop_token& /*stop*/) { return false; }

void McpServers::work_in(const std::filesystem::path& /*folder*/) {}

std::vector<Tool> McpServers::tools() const { return {}; }

}  // namespace automata
