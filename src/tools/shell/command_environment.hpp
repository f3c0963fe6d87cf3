#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "automata/settings.hpp"
#include "os/environment.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// Ours, with nothing that waits for a person, and with the workspace's Python environment if it has one.
Environment command_environment(const Settings& settings, const Workspace& workspace);

/// Takes out those that may be secrets, unless `sandbox_env` names them, and returns their names.
std::vector<std::string> withhold_variables(const Settings& settings, Environment& variables);

/// Points tools to caches that they can write in the sandbox.
void move_caches(const Settings& settings, Environment& variables);

/// Apart from the user's own caches, whose content later runs outside the sandbox.
std::filesystem::path sandbox_cache();

/// The working directory's own, else the one that is activated, else the one beside `workdir`.
std::optional<std::filesystem::path> python_environment(const Settings& settings, const Workspace& workspace);

}  // namespace automata
