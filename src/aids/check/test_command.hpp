#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workspace/workspace.hpp"

// Knows the commands of the common test runners and build tools. Each result is empty for none.
namespace automata {

/// By the project's manifests and test files, of which `paths` lists those that are not hidden.
std::string project_test_command(const Workspace& workspace, const std::vector<std::string>& paths);

/// Whether all that the command does is to test or build, and its exit status says how that went.
bool is_test_command(std::string_view command);

/// The last one that the text quotes, or has on a line of its own.
std::string test_command_in(std::string_view text);

/// Equal for commands that differ only in how the runner is started, or in how much it prints.
std::string command_identity(std::string_view command);

}  // namespace automata
