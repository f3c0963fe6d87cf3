#pragma once

#include <functional>
#include <vector>

#include "agent/history/conversation.hpp"
#include "memory/forget/forget.hpp"
#include "memory/memory_store.hpp"
#include "memory/provenance.hpp"
#include "memory/search/search.hpp"
#include "tools/tools.hpp"

// The parts of the memory extension.
namespace automata::memory {

/// What the tools have done in the current turn, for a sub-agent too.
struct MemoryCalls {
  std::vector<MemoryRef> refs;
  std::vector<Forgotten> forgotten;
};

/// `remember`, `recall` and `update_memory`. The kit and `calls` must outlive them. `open` is called at each
/// use.
std::vector<Tool> memory_tools(const ToolKit& kit, const std::function<OpenMemory&()>& open,
                               MemoryCalls& calls);

/// Puts the pinned memories before the request, unless the model's context has them as they now stand.
void add_pinned(Store& store, const Conversation& conversation, entry::Prompt& request);

/// Puts before the request the few memories that bear on it, and are not in the model's context.
void add_recalled(OpenMemory& memory, const Turn& turn, entry::Prompt& request);

/// Of a conversation's last turn.
struct LastTurn {
  std::vector<MemoryRef> refs;  ///< Beyond what its entries show, as of a sub-agent's calls.
  bool is_over = false;         ///< Though it may have no answer.
};

/// Records what the user and the assistant said in the finished turns that are new, each turn once for all
/// time, and removes those that were undone.
void record_turns(Store& store, Conversation& conversation, const LastTurn& last);

}  // namespace automata::memory
