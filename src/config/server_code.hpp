#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "automata/settings.hpp"

// Finds the code that an MCP server would run, by reading and not by running it.
namespace automata {

/// The programs, scripts and modules that its settings name. They may not exist.
std::vector<std::filesystem::path> entry_points(const McpServer& server);

/// By path, for the entry point and what it loads from inside `scope`. Installed packages have one together.
std::map<std::string, std::string> code_digests(const std::filesystem::path& entry,
                                                const std::filesystem::path& scope);

}  // namespace automata
