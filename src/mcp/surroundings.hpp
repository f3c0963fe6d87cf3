#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "automata/settings.hpp"
#include "mcp/transport/transport.hpp"

namespace automata::mcp {

/// What the agent's other settings mean for a server.
struct Surroundings {
  std::filesystem::path directory;              ///< Where the agent works.
  std::vector<std::filesystem::path> writable;  ///< Whatever is in these may be the model's doing.
  std::vector<std::string> key_variables;       ///< Those that the settings name as holding keys.
};

/// The arguments and the environment of a server's program. Throws Error.
Launch launch_of(const McpServer& server, const Surroundings& around);

/// With their variables filled in. Throws Error.
Headers headers_of(const McpServer& server);

/// Whether it runs on this machine, and so may write the working directory.
bool is_local(const McpServer& server);

/// Empty for a server that is not told where we work.
std::filesystem::path root_for(const McpServer& server, const Surroundings& around);

/// Fills in ${NAME} and ${NAME:-default}; $${ stands for ${ itself. Throws Error if a variable is not set.
std::string expand_variables(std::string_view text, const Environment& variables);

}  // namespace automata::mcp
