#pragma once

#include <functional>

#include "tools/tools.hpp"

namespace automata {

/// Adds `delegate`, and puts the tools of `subagent_tools` behind stand-ins, out of those that the extensions
/// before it gave. `extensions` makes those that take part in a sub-agent's turn.
///
/// A sub-agent runs on the caller's thread, between two of its parent's requests, so one slot is enough. What
/// it changes belongs to the parent's turn.
std::unique_ptr<Extension> sub_agents(const ToolKit& kit, std::function<Extensions()> extensions);

/// Wraps what can be nested as the work of that call, and passes all else on as it is.
Listener nested_in(const std::string& call_id, const Listener& notify);

}  // namespace automata
