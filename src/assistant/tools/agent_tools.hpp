#pragma once

#include "tools/tools.hpp"

namespace automata {

/// Those of `remind`, `manage_state` and `notify_user` that the settings switch on, and the hooks that see to
/// it that a reminder is set. Nothing is opened until it is used.
std::unique_ptr<Extension> assistant_tools(const ToolKit& kit);

/// For the daemon: where the settings leave `tools` as it is by default, it gains `remind` and
/// `manage_state`.
Settings with_assistant_tools(Settings settings);

}  // namespace automata
