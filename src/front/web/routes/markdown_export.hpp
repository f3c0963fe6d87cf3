#pragma once

#include <string>

#include "automata/conversations.hpp"

namespace automata::web {

/// For a person to read: the messages and each tool call, in the settings' language and time zone.
std::string conversation_as_markdown(const ConversationInfo& info, const Settings& settings);

}  // namespace automata::web
