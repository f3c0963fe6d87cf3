#pragma once

#include <memory>

#include "mcp/connection.hpp"
#include "mcp/surroundings.hpp"

namespace automata::mcp {

/// Starts or reaches the server, by whichever transport and revision it has. `log` must outlive the result.
/// Throws Error.
std::unique_ptr<Connection> connect_to(const McpServer& server, const Surroundings& around, LogTail& log,
                                       const std::stop_token& stop);

}  // namespace automata::mcp
