#pragma once

#include "agent/history/conversation.hpp"
#include "workspace/seen_files.hpp"

namespace automata {

/// For a call of the conversation's last reply. The conversation itself is the evidence for a file that came
/// in a preface or an attachment, was printed by a command, or was read or written before the program
/// started.
ModelView view_of_model(const Conversation& conversation);

}  // namespace automata
