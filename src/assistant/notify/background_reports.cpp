#include "assistant/notify/background_reports.hpp"
#include <algorithm>
#include "assistant/notify/post_formats.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata::assistant {
namespace {

// Why a report was held back. These names are stored, and are part of the HTTP API.
constexpr auto kExactRepeat = "repeat";
constexpr auto kNoNews = "no_news";
constexpr auto kAnswerAfterReport = "after_report";
constexpr auto kQuietHours = "quiet_hours";

// In the run that was due at `since`, or a later one.
bool was_held_as_repeat(Database& store, const Notification& report, Moment since) {
  return store
      .query(
          "SELECT 1 FROM held_reports WHERE source = ? AND title = ? AND text = ? AND level = ? AND "
          "reason = ? AND due >= ?",
          report.source, report.title, report.text, report.level, kExactRepeat, stored(since))
      .next();
}

// Whether that run has made a report, sent or held.
bool has_reported(Database& store, const std::string& source, Moment due) {
  return store
      .query(
          "SELECT 1 FROM notifications WHERE source = ?1 AND due = ?2 UNION ALL "
          "SELECT 1 FROM held_reports WHERE source = ?1 AND due = ?2",
          source, stored(due))
      .next();
}

std::string title_and_text(const Notification& report) {
  return report.title.empty() ? report.text : report.title + ": " + report.text;
}

}  // namespace

std::vector<HeldReport> held_reports(Database& store, int limit, const Locale& locale) {
  Rows rows = store.query(
      "SELECT source, title, text, level, time, reason, earlier FROM held_reports UNION ALL "
      "SELECT source, title, text, level, time, ?, '' FROM notifications WHERE held_until > 0 "
      "ORDER BY time DESC LIMIT ?",
      kQuietHours, limit);
  std::vector<HeldReport> found;
  while (rows.next()) {
    const Notification report{.source = rows.text(0),
                              .title = rows.text(1),
                              .text = rows.text(2),
                              .level = rows.text(3),
                              .time = moment_in(rows, 4)};
    found.push_back({announcement_of(report, locale), rows.text(5), rows.text(6)});
  }
  return found;
}

void drop_old_held_reports(Database& store, Moment now) {
  const std::int64_t oldest = stored(now - std::chrono::days(30));
  store.execute("DELETE FROM held_reports WHERE time < ?", oldest);
  store.execute("DELETE FROM work_done WHERE work LIKE 'run %' AND time < ?", oldest);
}

ToolResult BackgroundReports::notify_user(const Json& arguments, const AskYesOrNo& ask) {
  const bool is_sent = send(notification_in(arguments, context_.locale(), context_.clock()), ask);
  const std::string result = prompt(is_sent ? "notify.queued" : "notify.held");
  return {is_check_in() ? result : result + " " + prompt("notify.answer_unsent")};
}

void BackgroundReports::finish() { mark_done(store_, "run " + source_, due_); }

void BackgroundReports::hold(const Notification& report, const Hold& why) {
  store_.execute("INSERT OR REPLACE INTO held_reports VALUES (?, ?, ?, ?, ?, ?, ?, ?)", report.source,
                 report.title, report.text, report.level, why.reason, why.earlier, stored(report.time),
                 stored(report.due));
}

Notification BackgroundReports::for_this_run(Notification report) const {
  report.source = source_;
  report.due = due_;
  report.is_late = began_ - due_ > std::chrono::minutes(1);
  return report;
}

// Only this queue posts for the source, so the comparison need not hold the store's lock.
bool BackgroundReports::send(Notification report, const AskYesOrNo& ask) {
  report = for_this_run(std::move(report));
  if (const std::optional<Hold> why = reason_to_hold(report, ask)) {
    hold(report, *why);
    return false;
  }
  const bool may_wait = is_check_in() && report.level != "urgent";
  post(store_, report,
       may_wait ? quiet_until(context_.settings.heartbeat, context_.locale().zone, report.time)
                : std::nullopt);
  return true;
}

void BackgroundReports::send_answer(Notification answer, const AskYesOrNo& ask) {
  if (has_reported(store_, source_, due_)) {
    hold(for_this_run(std::move(answer)), {kAnswerAfterReport});
  } else {
    send(std::move(answer), ask);
  }
}

std::optional<BackgroundReports::Hold> BackgroundReports::reason_to_hold(const Notification& report,
                                                                         const AskYesOrNo& ask) const {
  constexpr int kMaxCompared = 100;
  std::vector<Notification> sent = posted_since(store_, source_, report.time - kRepeatWindow, kMaxCompared);
  const auto same = std::ranges::find_if(sent, [&](const Notification& old) {
    return old.text == report.text && old.title == report.title && old.level == report.level;
  });
  const Moment since = std::min(last_done(store_, "run " + source_).value_or(due_), due_);
  if (same != sent.end() && (same->due >= since || was_held_as_repeat(store_, report, since)))
    return Hold{kExactRepeat};
  if (!ask || report.level == "urgent") return std::nullopt;

  // Only what the user was last told counts: after "down" and "up", "down" is news, whatever a model thinks.
  if (same != sent.end() && same->due != sent.front().due) return std::nullopt;
  std::erase_if(sent, [&](const Notification& old) { return old.due == due_; });
  auto like = std::ranges::find_if(sent, [&](const Notification& old) {
    return old.due == sent.front().due && old.level == report.level && resembles(report.text, old.text);
  });
  if (like == sent.end()) {
    if (!seems_to_say_nothing(report.text)) return std::nullopt;
    like = sent.begin();  // After bad news, "all clear" is news.
  }
  const std::string earlier = like == sent.end() ? "" : title_and_text(*like);
  if (is_news(title_and_text(report), earlier, ask)) return std::nullopt;
  return Hold{kNoNews, earlier};
}

std::string BackgroundReports::recent(std::chrono::hours within) const {
  constexpr int kMaxShown = 8;
  const Locale locale = context_.locale();
  std::string lines;
  for (const Notification& report : posted_since(store_, source_, began_ - within, kMaxShown))
    lines += fmt::format("\n- {}: {}", locale.date(report.time),
                         clip_bytes(replace_all(report.text, "\n", " "), 240));
  return lines.empty() ? "" : "\n\n" + prompt("check_in.reported") + lines;
}

}  // namespace automata::assistant
