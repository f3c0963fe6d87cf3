#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "automata/server.hpp"
#include "launcher/download/supplies.hpp"
#include "launcher/server_slot.hpp"
#include "os/environment.hpp"

namespace automata {

/// Throws UsageError if the backend's own flags would move the server from where we look for it.
void check_backend_args(const std::vector<std::string>& flags);

bool names_projector(const std::vector<std::string>& flags);

/// The share of the backend's own flags that goes to one of the router's two servers.
std::vector<std::string> flags_behind_router(const std::vector<std::string>& flags, const Role& role,
                                             Engine text_engine);

/// Ours, without the directories of PATH that commands can write.
Environment environment_outside(const std::vector<std::filesystem::path>& writable);

/// Starts the engine at the options' host and port. Flags of the user's own win over ours.
ServerCommand engine_command(const Supplies& supplies, const ServerOptions& options, const Machine& machine,
                             const ServerSlot& slot);

}  // namespace automata
