#pragma once

#include "tools/tools.hpp"

namespace automata {

/// Long-term memory: its tools, the memories that go before a request, and the recording of turns. It opens
/// nothing until it is used.
std::unique_ptr<Extension> long_term_memory(const ToolKit& kit);

/// Makes all turns of a conversation searchable, the last even without an answer. Throws Error.
void record_conversation(const Settings& settings, Conversation& conversation);

/// Drops a deleted conversation's turns, and their summaries. Does nothing with memory off.
void forget_conversation(const Settings& settings, const std::string& id);

}  // namespace automata
