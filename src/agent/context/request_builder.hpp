#pragma once

#include <span>
#include <string>
#include <vector>

#include "agent/history/entry.hpp"
#include "automata/settings.hpp"

namespace automata {

/// The same for every request of a conversation.
std::string system_prompt(const Settings& settings, const std::vector<ToolSpec>& tools);

/// The entries that no summary stands for.
std::span<const Entry> unsummarised(std::span<const Entry> entries);

/// What the model is shown of the entries. Appending entries only ever appends to this, except for a summary.
std::vector<Message> messages_of(std::span<const Entry> entries);

/// Makes a side request of a step's request: the same prefix, then one question, to be answered in words.
Request with_side_question(Request request, const std::string& question, int max_tokens);

}  // namespace automata
