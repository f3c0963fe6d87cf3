#pragma once

#include "assistant/notify/held_reports.hpp"
#include "assistant/notify/reports.hpp"
#include "assistant/schedule/heartbeat_context.hpp"

namespace automata::assistant {

/// The reports of one check-in, or of one run of a task: the only way in which work that nobody watches
/// reaches the person. A missed report is worse than a repeated one, so in doubt it is sent.
class UnaskedReports {
 public:
  /// `due` tells the run from the source's others, also after a restart.
  UnaskedReports(const HeartbeatContext& world, Database& store, std::string source, Moment due)
      : world_(world), store_(store), source_(std::move(source)), due_(due), began_(world.clock()) {}

  /// A call of `notify_user`.
  ToolResult notify_user(const Json& arguments, const AskYesOrNo& ask);

  /// False if it was held back. With no `ask`, only an exact repeat is.
  bool send(Notification report, const AskYesOrNo& ask = {});

  /// As send(), unless the run has made a report already: then the answer mostly says just that.
  void send_answer(Notification answer, const AskYesOrNo& ask);

  /// Makes this the source's previous run.
  void finish() { mark_run_finished(store_, source_, due_); }

  /// For the request: the last reports, so that the model need not try them again. Empty if there are none.
  std::string recent(std::chrono::hours within) const;

 private:
  bool is_check_in() const { return source_ == kFromCheckIn; }
  Notification as_ours(Notification report) const;
  std::optional<HeldReport> reason_to_hold(const Notification& report, const AskYesOrNo& ask) const;

  const HeartbeatContext& world_;
  Database& store_;
  std::string source_;
  Moment due_;
  Moment began_;
};

}  // namespace automata::assistant
