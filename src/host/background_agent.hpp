#pragma once

#include "assistant/schedule/heartbeat_tasks.hpp"
#include "automata/host.hpp"

namespace automata {

/// For an agent that is to make no directory of its own, but work where the main conversation does.
Settings in_main_directory(Settings settings);

/// Runs the assignment in a session that gives way to the user. A task that was cut off goes on in its own
/// conversation; one that has changed files is kept for undo, and no other is left behind.
/// For one thread at a time. Throws as HeartbeatContext::run_agent does.
void run_in_background(Host& host, std::vector<Tool> tools, const assistant::Assignment& assignment,
                       const std::stop_token& stop);

}  // namespace automata
