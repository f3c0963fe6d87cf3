#include "mcp/mcp_servers.hpp"

namespace automata {

struct McpServers::State {};

McpServers::McpServers(const Settings& /*settings*/, Listener /*notify*/) {}

McpServers::~McpServers() = default;

bool McpServers::refresh(const std::stop_token& /*stop*/) { return false; }

std::vector<Tool> McpServers::tools() const { return {}; }

}  // namespace automata
