#pragma once

#include "automata/settings.hpp"
#include "os/sandbox.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// What a command may read and write.
SandboxPolicy command_policy(const Settings& settings, const Workspace& workspace,
                             const std::filesystem::path& temporary);

/// Ours, with nothing that waits for a person, the workspace's Python environment if it has one, and in a
/// sandbox with no keys and with caches that can be written.
Environment command_environment(const Settings& settings, const Workspace& workspace, bool sandboxed);

}  // namespace automata
