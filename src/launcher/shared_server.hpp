#pragma once

#include <filesystem>
#include <stop_token>

#include "automata/server.hpp"
#include "launcher/server_slot.hpp"

namespace automata {

/// Gets the engine and the model, starts a server for agents to share, and returns the first hold on it.
/// A router may outlive this process, so it runs in a new one of `program`.
Fd start_shared_server(const ServerSlot& slot, Fd claim, const ServerOptions& options,
                       const std::filesystem::path& program, const std::stop_token& stop);

}  // namespace automata
