#pragma once

#include "agent/history/stored_conversations.hpp"

namespace automata {

/// Returns the `before` of the part before this one; 0 if there is none.
std::int64_t replay_conversation(Database& store, const std::string& id, const EntryRange& range,
                                 const Listener& listener);

}  // namespace automata
