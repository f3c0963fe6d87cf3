#pragma once

#include <chrono>
#include <string_view>

#include "agent/loop/side_question.hpp"

// Words decide only whether the model is asked about a message, never what becomes of it.
namespace automata::assistant {

/// A repeat is held back only within this time, so a daily task always reports.
inline constexpr std::chrono::hours kRepeatWindow(20);

/// Whether half of the key words of one are in the other.
bool resembles(std::string_view text, std::string_view earlier);

/// Such as "HEARTBEAT_OK", "Nothing to report." or "特にありません。".
bool seems_to_say_nothing(std::string_view text);

/// True unless the model says no. `earlier` is what the person was last told, or empty.
bool holds_news(std::string_view text, std::string_view earlier, const AskYesOrNo& ask);

}  // namespace automata::assistant
