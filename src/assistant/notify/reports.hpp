#pragma once

#include "agent/loop/side_question.hpp"
#include "assistant/notify/outbox.hpp"
#include "automata/tool.hpp"

namespace automata::assistant {

inline constexpr std::size_t kMaxReportCharacters = 8000;

/// `notify_user` without its function, which depends on who calls it.
Tool notify_tool_outline();

/// The title, text and level in the arguments of a call to it. Throws UsageError.
Notification notification_in(const Json& arguments, const Locale& locale, Moment now);

/// When the quiet hours that `now` is in will end.
std::optional<Moment> quiet_until(const HeartbeatSettings& settings, const Zone& zone, Moment now);

/// A repeat is held back only within this time, so a daily task always reports.
inline constexpr std::chrono::hours kRepeatWindow(20);

// The next two decide only whether the model is asked about a message, never whether it is sent.

/// Whether half of the key words of one are in the other.
bool resembles(std::string_view text, std::string_view earlier);

/// Such as "HEARTBEAT_OK", "Nothing to report." or "特にありません。".
bool seems_to_say_nothing(std::string_view text);

/// True unless the model says no. `earlier` is what the user was last told, or empty.
bool is_news(std::string_view text, std::string_view earlier, const AskYesOrNo& ask);

}  // namespace automata::assistant
