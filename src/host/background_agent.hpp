#pragma once

#include "assistant/schedule/heartbeat_context.hpp"

namespace automata::assistant {

/// For an agent that is to make no directory of its own, but work where the main conversation does.
Settings in_main_directory(Settings settings);

/// Gives the assignment to an agent that makes way for the person. A task that was cut off goes on in its own
/// conversation; one that has changed files is kept for undo, and no other is left behind.
/// For one thread at a time. Throws as HeartbeatContext::run_agent does.
void run_in_background(const Settings& given, std::vector<Tool> tools, const Listener& trace,
                       const Assignment& assignment, const std::stop_token& stop);

}  // namespace automata::assistant
