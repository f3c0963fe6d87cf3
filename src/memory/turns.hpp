#pragma once

#include "agent/history/conversation.hpp"
#include "memory/memory_store.hpp"
#include "memory/provenance.hpp"

namespace automata::memory {

/// Of a conversation's last turn.
struct LastTurn {
  std::vector<MemoryRef> refs;  ///< Beyond what its entries show, as of a sub-agent's calls.
  bool is_over = false;         ///< Though it may have no answer.
};

/// Records what the person and the assistant said in the finished turns that are new, each turn once for all
/// time, and removes those that were undone.
void record_turns(Store& store, Conversation& conversation, const Settings& settings, const LastTurn& last);

}  // namespace automata::memory
