#include "assistant/notify/unasked_reports.hpp"

#include <algorithm>

#include "assistant/notify/near_repeat.hpp"
#include "assistant/notify/post_formats.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata::assistant {
namespace {

std::string title_and_text(const Notification& report) {
  return report.title.empty() ? report.text : report.title + ": " + report.text;
}

}  // namespace

ToolResult UnaskedReports::notify_user(const Json& arguments, const AskYesOrNo& ask) {
  const bool is_sent = send(notification_in(arguments, world_.locale(), world_.clock()), ask);
  const std::string result = prompt(is_sent ? "notify.queued" : "notify.held");
  return {is_check_in() ? result : result + " " + prompt("notify.answer_unsent")};
}

Notification UnaskedReports::as_ours(Notification report) const {
  report.source = source_;
  report.due = due_;
  report.is_late = began_ - due_ > std::chrono::minutes(1);
  return report;
}

// Only this queue posts for the source, so the comparison need not hold the store's lock.
bool UnaskedReports::send(Notification report, const AskYesOrNo& ask) {
  report = as_ours(std::move(report));
  if (const std::optional<HeldReport> held = reason_to_hold(report, ask)) {
    hold_report(store_, *held);
    return false;
  }
  const bool may_wait = is_check_in() && report.level != "urgent";
  post(store_, report,
       may_wait ? quiet_until(world_.settings.heartbeat, world_.locale().zone, report.time) : std::nullopt);
  return true;
}

void UnaskedReports::send_answer(Notification answer, const AskYesOrNo& ask) {
  if (has_reported(store_, source_, due_)) {
    hold_report(store_, {as_ours(std::move(answer)), kAnswerAfterReport});
  } else {
    send(std::move(answer), ask);
  }
}

std::optional<HeldReport> UnaskedReports::reason_to_hold(const Notification& report,
                                                         const AskYesOrNo& ask) const {
  constexpr int kMostCompared = 100;
  std::vector<Notification> sent = posted_since(store_, source_, report.time - kRepeatWindow, kMostCompared);
  const auto twin = std::ranges::find_if(sent, [&](const Notification& old) {
    return old.text == report.text && old.title == report.title && old.level == report.level;
  });
  const Moment since = std::min(previous_run(store_, source_).value_or(due_), due_);
  if (twin != sent.end() && (twin->due >= since || was_held_as_repeat(store_, report, since)))
    return HeldReport{report, kExactRepeat};
  if (!ask || report.level == "urgent") return std::nullopt;

  // Only what the person heard last counts: after "down" and "up", "down" is news, whatever a model thinks.
  if (twin != sent.end() && twin->due != sent.front().due) return std::nullopt;
  std::erase_if(sent, [&](const Notification& old) { return old.due == due_; });
  auto like = std::ranges::find_if(sent, [&](const Notification& old) {
    return old.due == sent.front().due && old.level == report.level && resembles(report.text, old.text);
  });
  if (like == sent.end()) {
    if (!seems_to_say_nothing(report.text)) return std::nullopt;
    like = sent.begin();  // After bad news, "all clear" is news.
  }
  const std::string earlier = like == sent.end() ? "" : title_and_text(*like);
  if (holds_news(title_and_text(report), earlier, ask)) return std::nullopt;
  return HeldReport{report, kNoNews, earlier};
}

std::string UnaskedReports::recent(std::chrono::hours within) const {
  constexpr int kMostShown = 8;
  const Locale locale = world_.locale();
  std::string lines;
  for (const Notification& report : posted_since(store_, source_, began_ - within, kMostShown))
    lines += fmt::format("\n- {}: {}", locale.date(report.time),
                         fitted_to_bytes(replace_all(report.text, "\n", " "), 240));
  return lines.empty() ? "" : "\n\n" + prompt("check_in.reported") + lines;
}

}  // namespace automata::assistant
