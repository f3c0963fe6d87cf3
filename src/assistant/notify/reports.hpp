#pragma once

#include "assistant/notify/outbox.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"

namespace automata::assistant {

inline constexpr std::size_t kMostReportCharacters = 8000;

/// `notify_user` without its function, which depends on who calls it.
Tool notify_tool_outline();

/// The title, text and level in the arguments of a call to it. Throws UsageError.
Notification notification_in(const Json& arguments, const Locale& locale, Moment now);

/// When the quiet hours that `now` is in will end.
std::optional<Moment> quiet_until(const HeartbeatSettings& settings, const Zone& zone, Moment now);

}  // namespace automata::assistant
