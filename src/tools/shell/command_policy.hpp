#pragma once

#include "automata/settings.hpp"
#include "os/process/sandbox.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// What a sandboxed command may read, write and inherit.
struct CommandSandbox {
  SandboxPolicy policy;
  Environment environment;
  std::vector<std::string> withheld;  ///< The names of our variables that it does not get.
};

CommandSandbox command_sandbox(const Settings& settings, const Workspace& workspace,
                               const std::filesystem::path& temporary);

}  // namespace automata
