#pragma once

#include "agent/history/conversation.hpp"
#include "memory/agent_memory.hpp"
#include "memory/open_memory.hpp"

// What memory puts before a request. Each is empty, or ends in a blank line.
namespace automata::memory {

/// The pinned memories, unless the model's context has them as they now stand.
std::string profile_preface(Store& store, const Conversation& conversation);

/// The few memories that bear on the request, and are not in the model's context.
std::string recall_preface(OpenMemory& memory, const Conversation& conversation, const RecallRequest& request,
                           const std::string& zone, const std::stop_token& stop);

}  // namespace automata::memory
