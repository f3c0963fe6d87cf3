#pragma once

#include "assistant/notify/reports.hpp"
#include "assistant/schedule/heartbeat_tasks.hpp"

namespace automata::assistant {

/// The reports of one check-in, or of one run of a task: the only way in which background work reaches the
/// user. A missed report is worse than a repeated one, so in doubt it is sent.
class BackgroundReports {
 public:
  /// `due` distinguishes the run from the source's others, also after a restart.
  BackgroundReports(const HeartbeatContext& context, Database& store, std::string source, Moment due)
      : context_(context), store_(store), source_(std::move(source)), due_(due), began_(context.clock()) {}

  /// A call of `notify_user`.
  ToolResult notify_user(const Json& arguments, const AskYesOrNo& ask);

  /// False if it was held back. With no `ask`, only an exact repeat is.
  bool send(Notification report, const AskYesOrNo& ask = {});

  /// As send(), unless the run has made a report already: then the answer usually repeats it.
  void send_answer(Notification answer, const AskYesOrNo& ask);

  /// Makes this the source's previous run.
  void finish();

  /// For the request: the last reports, so that the model need not repeat them. Empty if there are none.
  std::string recent(std::chrono::hours within) const;

 private:
  struct Hold {
    const char* reason;
    std::string earlier;
  };

  void hold(const Notification& report, const Hold& why);
  bool is_check_in() const { return source_ == kFromCheckIn; }
  Notification for_this_run(Notification report) const;
  std::optional<Hold> reason_to_hold(const Notification& report, const AskYesOrNo& ask) const;

  const HeartbeatContext& context_;
  Database& store_;
  std::string source_;
  Moment due_;
  Moment began_;
};

/// The latest first, without duplicates. Includes those that wait for the end of quiet hours.
std::vector<HeldReport> held_reports(Database& store, int limit, const Locale& locale);

/// Drops what is over 30 days old.
void drop_old_held_reports(Database& store, Moment now);

}  // namespace automata::assistant
