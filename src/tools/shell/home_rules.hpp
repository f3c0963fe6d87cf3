#pragma once

#include "automata/settings.hpp"
#include "os/process/sandbox.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// Hides the home directories, but for what the policy has opened so far, the project's repository,
/// toolchains, skills and `sandbox_readable`. It points git, through `variables`, to a clean copy of its
/// settings.
void close_homes(const Settings& settings, const Workspace& workspace, Environment& variables,
                 SandboxPolicy& policy);

}  // namespace automata
