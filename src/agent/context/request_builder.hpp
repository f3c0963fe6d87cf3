#pragma once

#include <span>
#include <string>
#include <vector>

#include "agent/history/conversation.hpp"
#include "agent/history/entry.hpp"
#include "automata/settings.hpp"
#include "workspace/seen_files.hpp"

namespace automata {

/// Without what extensions add.
std::string system_prompt(const Settings& settings, const std::vector<ToolSpec>& tools);

/// One line, which goes before a request and not into the system prompt, since a change to that makes the
/// server read everything again.
std::string time_preface(const Settings& settings,
                         std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

/// The entries that no summary stands for.
std::span<const Entry> unsummarised(std::span<const Entry> entries);

/// What the model is shown of the entries. Appending entries only ever appends to this, except for a summary.
std::vector<Message> messages_of(std::span<const Entry> entries);

/// Makes a side request of a step's request: the same prefix, then one question, to be answered in words.
Request with_side_question(Request request, const std::string& question, int max_tokens);

/// For a call of the conversation's last reply. The conversation itself is the evidence for a file that came
/// in a preface or an attachment, was printed by a command, or was read or written before the program
/// started.
ModelView view_of_model(const Conversation& conversation);

}  // namespace automata
