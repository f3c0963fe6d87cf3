#pragma once

#include <string>
#include <vector>

#include "memory/forget/erasure.hpp"
#include "memory/memory_store.hpp"

namespace automata::memory {

struct Forgotten {
  std::size_t repeats = 0;           ///< The turns and summaries that it was taken out of.
  std::vector<std::string> similar;  ///< The ids of facts that seem to say it too. Only their id erases them.
  // For what the turn under way has yet to add.
  Erasure erasure;
  std::int64_t next_entry = 0;
};

/// Erases all or none of them, takes them out of the turns and summaries that repeat them, and keeps them
/// from the model in every conversation. Throws NoSuchMemory.
Forgotten forget(Store& store, const std::vector<std::string>& ids);

/// Erases a deleted conversation's turns and summaries, also where they were recalled.
void forget_turns_of(Store& store, const std::string& conversation);

}  // namespace automata::memory
