#pragma once

#include "assistant/time/locale.hpp"
#include "tools/tools.hpp"

namespace automata::assistant {

Tool remind_tool(const ToolKit& kit);
Tool manage_state_tool(const ToolKit& kit);
Tool notify_user_tool(const ToolKit& kit);

inline Locale locale_of(const Settings& settings) { return {settings.language, settings.timezone}; }

/// What `remind` gives for "list".
ToolResult list_reminders(const Locale& locale, std::size_t max_bytes);

/// As many whole lines as fit, and how many more there are.
std::string lines_that_fit(const std::vector<std::string>& lines, std::size_t max_bytes);

}  // namespace automata::assistant
