#include "assistant/notify/held_reports.hpp"

namespace automata::assistant {

void hold_report(Database& store, const HeldReport& held) {
  const Notification& report = held.report;
  store.execute("INSERT OR REPLACE INTO held_reports VALUES (?, ?, ?, ?, ?, ?, ?, ?)", report.source,
                report.title, report.text, report.level, held.reason, held.earlier, stored(report.time),
                stored(report.due));
}

bool was_held_as_repeat(Database& store, const Notification& report, Moment since) {
  return store
      .query(
          "SELECT 1 FROM held_reports WHERE source = ? AND title = ? AND text = ? AND level = ? AND "
          "reason = ? AND due >= ?",
          report.source, report.title, report.text, report.level, kExactRepeat, stored(since))
      .next();
}

bool has_reported(Database& store, const std::string& source, Moment due) {
  return store
      .query(
          "SELECT 1 FROM notifications WHERE source = ?1 AND due = ?2 UNION ALL "
          "SELECT 1 FROM held_reports WHERE source = ?1 AND due = ?2",
          source, stored(due))
      .next();
}

std::vector<HeldReport> held_reports(Database& store, int limit) {
  Rows rows = store.query(
      "SELECT source, title, text, level, time, reason, earlier FROM held_reports UNION ALL "
      "SELECT source, title, text, level, time, ?, '' FROM notifications WHERE held_until > 0 "
      "ORDER BY time DESC LIMIT ?",
      kQuietHours, limit);
  std::vector<HeldReport> found;
  while (rows.next()) {
    found.push_back({{.source = rows.text(0),
                      .title = rows.text(1),
                      .text = rows.text(2),
                      .level = rows.text(3),
                      .time = moment_in(rows, 4)},
                     rows.text(5),
                     rows.text(6)});
  }
  return found;
}

std::optional<Moment> previous_run(Database& store, const std::string& source) {
  return last_done(store, "run " + source);
}

void mark_run_finished(Database& store, const std::string& source, Moment due) {
  mark_done(store, "run " + source, due);
}

void drop_old_held_reports(Database& store, Moment now) {
  const std::int64_t oldest = stored(now - std::chrono::days(30));
  store.execute("DELETE FROM held_reports WHERE time < ?", oldest);
  store.execute("DELETE FROM work_done WHERE work LIKE 'run %' AND time < ?", oldest);
}

}  // namespace automata::assistant
