#pragma once

#include <memory>

#include "agent/aids/aided_turn.hpp"
#include "agent/loop/side_question.hpp"
#include "tools/tools.hpp"

namespace automata {

/// Those of `remind`, `manage_state` and `notify_user` that the settings switch on. They open nothing until
/// they are called.
std::vector<Tool> resident_tools(const ToolKit& kit);

/// For the daemon: where the settings leave `tools` as it is by default, it gains `remind` and
/// `manage_state`.
Settings with_assistant_tools(Settings settings);

/// For one turn: catches a reminder that was ordered or promised, and not set. Null without any of these
/// tools.
std::unique_ptr<TurnHook> promise_check(const ToolKit& kit, Conversation& conversation, AskYesOrNo ask);

/// For one turn: points its first step to the reminder that the request orders. Null if it orders none.
std::unique_ptr<TurnHook> reminder_hold(const TurnParts& parts);

}  // namespace automata
