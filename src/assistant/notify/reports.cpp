#include "assistant/notify/reports.hpp"

#include "assistant/notify/post_formats.hpp"
#include "base/digest.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "tools/tools.hpp"

namespace automata::assistant {
namespace {

// Models have their own words for it, and none is worth a second call.
std::string level_named(std::string_view given) {
  const std::string level = ascii_lower(trim(given));
  if (is_among(level, "urgent critical emergency error 緊急 至急")) return "urgent";
  return is_among(level, "warning warn high important 警告 注意 重要") ? "warning" : "info";
}

}  // namespace

Tool notify_tool_outline() {
  return {"notify_user", prompt("tool.notify_user"),
          flat_schema({{"message", "string"}, {"title?", "string"}, {"level?", "string"}})};
}

Notification notification_in(const Json& arguments, const Locale& locale, Moment now) {
  return {.key = "report-" + random_id(16),
          .title = fitted_to_bytes(first_line(trim(text_at(arguments, "title"))), 300),
          .text = checked_text(text_at(arguments, "message"), kMostReportCharacters, locale),
          .level = level_named(text_at(arguments, "level")),
          .time = now,
          .due = now};
}

std::optional<Moment> quiet_until(const HeartbeatSettings& settings, const Zone& zone, Moment now) {
  if (!settings.quiet_hours) return std::nullopt;
  const Moment end = zone.next_time_of_day(settings.quiet_hours->until, now);
  return end < zone.next_time_of_day(settings.quiet_hours->from, now) ? std::optional(end) : std::nullopt;
}

}  // namespace automata::assistant
