#pragma once

#include <string>
#include <vector>

#include "automata/settings.hpp"

// What the person said in a session that ended before it was answered. `waiting` is what the session's
// conversation does not have. Each may be repeated after a kill, and then adds nothing.
namespace automata::edge {

/// Records it in long-term memory, as turns without an answer.
void remember_unanswered(const Settings& settings, const std::string& id, std::vector<std::string> waiting);

/// Makes it the message of a new conversation, which the person finds in their list.
void list_unanswered(const Settings& settings, const std::string& id, std::vector<std::string> waiting);

}  // namespace automata::edge
