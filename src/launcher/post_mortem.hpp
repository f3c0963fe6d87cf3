#pragma once

#include <string>

#include "launcher/server_slot.hpp"

namespace automata {

/// `what_happened`, then the cause in plain words if the log shows one, then the log's last lines.
std::string post_mortem(const ServerSlot& slot,
                        const std::string& what_happened = "The model server stopped.");

}  // namespace automata
