#pragma once

#include <cstdint>
#include <string>

#include "memory/forget/erasure.hpp"
#include "store/database.hpp"

// `store` is that of the conversations. What the person reads of them stays as it is.
namespace automata::memory {

/// Keeps what is erased from the model, in all entries from `first` on. Returns the id that the next entry
/// would have had when it began.
std::int64_t redact_conversations(Database& store, Erasure& erasure, std::int64_t first = 0);

/// The same for one conversation. `least` is what holds for all its turns.
void redact_conversation(Database& store, const std::string& id, Erasure& erasure, std::int64_t first,
                         Contact least);

}  // namespace automata::memory
