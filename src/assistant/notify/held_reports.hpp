#pragma once

#include "assistant/notify/outbox.hpp"

// The record of what check-ins and tasks reported, and the person was not sent.
namespace automata::assistant {

// Why a report was held back. These names are stored, and are part of the HTTP API.
inline constexpr auto kExactRepeat = "repeat";
inline constexpr auto kNoNews = "no_news";
inline constexpr auto kAnswerAfterReport = "after_report";
inline constexpr auto kQuietHours = "quiet_hours";

struct HeldReport {
  Notification report;
  std::string reason;
  std::string earlier;  ///< The text that it was compared with, if any.
};

void hold_report(Database& store, const HeldReport& held);

/// Whether the source has had just this report held as a repeat, in the run that was due then or a later one.
bool was_held_as_repeat(Database& store, const Notification& report, Moment since);

/// Whether the run that was due then has made a report, be it sent or held.
bool has_reported(Database& store, const std::string& source, Moment due);

/// The latest first, and of those that are alike only the latest. Those that wait for the end of quiet hours
/// are among them.
std::vector<HeldReport> held_reports(Database& store, int limit);

/// When the source's last finished run was due.
std::optional<Moment> previous_run(Database& store, const std::string& source);
void mark_run_finished(Database& store, const std::string& source, Moment due);

/// Drops what is over 30 days old.
void drop_old_held_reports(Database& store, Moment now);

}  // namespace automata::assistant
