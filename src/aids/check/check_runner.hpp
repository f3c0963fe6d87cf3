#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "agent/loop/turn_loop.hpp"
#include "aids/check/test_output.hpp"

namespace automata {

struct CheckRun {
  enum class End { passed, failed, timed_out, could_not_run, no_tests };
  End end = End::no_tests;
  std::string text;  ///< What matters of the output, or why it could not run.
  Failures failures;
  bool was_busy = false;  ///< It was still printing when it timed out.

  bool is_failure() const { return end == End::failed || end == End::timed_out; }
};

/// What an agent remembers of its checks from turn to turn.
struct CheckMemory {
  std::map<std::string, bool> may_be_slow;       ///< The user's answers, by command.
  std::map<std::string, int> longest_seconds;    ///< Of the runs that came to their end, by command.
  std::map<std::string, Failures> old_failures;  ///< Those that have been excused, by command.
};

/// Chooses a turn's check, and runs it at most once on each state of the files.
class CheckRunner {
 public:
  CheckRunner(const Turn& turn, CheckMemory& memory, Approver approve);

  /// Takes note of the model's own commands in the last step.
  void observe_step();
  /// Whether the last step ran a check that had failed on these very files.
  bool has_rerun_in_vain() const { return has_rerun_in_vain_; }
  /// Something outside the files may have changed.
  void forget_runs() { runs_.clear(); }

  /// Empty if there is none. It stays the same once it has failed.
  std::string command();
  /// The last one that the user has named in this turn becomes the check, unless the settings have one.
  void take_named_command();
  bool has_seen_failure() const { return !failed_.empty() || has_reproduction(); }
  /// Whether the model has run into the error that the user pasted. That command is then checked first.
  bool has_reproduction() const { return !reproduction_.empty(); }
  bool is_reproducing() { return has_reproduction() && command() == reproduction_; }

  CheckRun run();
  /// On the files as the turn found them, if it has been run on those.
  std::optional<CheckRun> run_at_start();
  bool has_passed_at_start() { return run_at_start().value_or(CheckRun()).end == CheckRun::End::passed; }
  bool has_failed_at_start() { return run_at_start().value_or(CheckRun()).is_failure(); }

 private:
  std::string tests_command();
  void note_run(const std::string& command, const CheckRun& run);
  bool shows_users_error(std::string_view output) const;
  void observe_program(const entry::Result& result, bool is_current);
  CheckRun reproduce();
  bool still_crashes(const CheckRun& run) const;
  CheckRun execute(const std::string& command, int seconds);
  void note_time(const std::string& command, const CheckRun& run,
                 std::chrono::system_clock::time_point start);
  CheckRun judge(const entry::Result& result) const;
  bool is_missing_by_this_turn(const std::string& dependency) const;

  const Turn& turn_;
  CheckMemory& memory_;
  Approver approve_;
  bool has_rerun_in_vain_ = false;
  bool has_asked_to_wait_ = false;
  std::string given_;
  std::string reproduction_;
  std::string failed_;  ///< A test or build command that has failed in this turn.
  std::map<std::pair<std::string, std::string>, CheckRun> runs_;  ///< By command and fingerprint.
};

}  // namespace automata
