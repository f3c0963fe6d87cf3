#include "aids/check/check_runner.hpp"

#include <algorithm>

#include "aids/check/test_command.hpp"
#include "aids/check/turn_edits.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "workspace/outline.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

constexpr int kQuickSeconds = 60;
constexpr int kSlowSeconds = 1800;
constexpr int kSlack = 4;  // How many times as long as before a check may take.

// The model may have run a test of its own, which it or a restart has deleted since.
bool names_missing_script(const std::string& command, const Workspace& workspace) {
  const auto is_missing = [&](std::string_view word) {
    const std::string_view path = word.substr(0, word.find("::"));
    std::error_code ignored;
    return contains(path, ".") && is_source_file(path) && path.find_first_of("*='\"") == std::string::npos &&
           !fs::exists(workspace.root() / path, ignored);
  };
  return !contains(command, "cd ") && std::ranges::any_of(split(command, ' '), is_missing);
}

}  // namespace

CheckRunner::CheckRunner(const Turn& turn, CheckMemory& memory, Approver approve)
    : turn_(turn),
      memory_(memory),
      approve_(std::move(approve)),
      given_(turn.settings.check ? *turn.settings.check : test_command_in(turn.request().text)) {}

void CheckRunner::take_named_command() {
  const std::string named = test_command_in(join(corrections_in(turn_.entries()), "\n"));
  if (!turn_.settings.check && !named.empty()) given_ = named;
}

void CheckRunner::observe_step() {
  has_rerun_in_vain_ = false;
  const std::vector<entry::Result> results = turn_.last_results();
  for (auto result = results.begin(); result != results.end(); ++result) {
    if (result->kind != Tool::Kind::execute && result->kind != Tool::Kind::other) continue;
    const auto has_changed_files = [](const entry::Result& later) { return !later.changes.empty(); };
    const bool is_current = std::none_of(result + 1, results.end(), has_changed_files);
    if (!is_test_command(result->subject) && (given_.empty() || trim(result->subject) != given_)) {
      if (result->kind == Tool::Kind::other || result->details.contains("reaches_outside")) {
        forget_runs();
      } else {
        observe_program(*result, is_current);
      }
      continue;
    }
    const CheckRun run = judge(*result);
    if (run.end == CheckRun::End::timed_out) continue;  // The model chose that limit.
    note_time(result->subject, run, last_entry<entry::Response>(turn_.entries())->time);
    if (run.end == CheckRun::End::failed && failed_.empty()) failed_ = trim(result->subject);
    if (run.end != CheckRun::End::could_not_run && is_current) note_run(result->subject, run);
  }
}

void CheckRunner::note_run(const std::string& command, const CheckRun& run) {
  CheckRun& known = runs_[{command_identity(command), fingerprint_of(turn_)}];
  has_rerun_in_vain_ = known.is_failure() && known.text == run.text;
  known = run;
}

bool CheckRunner::shows_users_error(std::string_view output) const {
  return std::ranges::any_of(error_lines_in(output),
                             [&](std::string_view line) { return contains(turn_.request().text, line); });
}

// Only one that has had no effects is fit to be run again and again.
void CheckRunner::observe_program(const entry::Result& result, bool is_current) {
  if (!has_reproduction() && !turn_.settings.check && !result.ok && result.changes.empty() &&
      shows_users_error(result.text) && judge(result).end == CheckRun::End::failed)
    reproduction_ = trim(result.subject);
  if (!has_reproduction() || trim(result.subject) != reproduction_ || !is_current) return;
  if (const CheckRun run = judge(result); run.end == CheckRun::End::passed || still_crashes(run)) {
    note_run(reproduction_, run);
  } else {
    reproduction_.clear();
  }
}

// To refuse bad input with a clear message may be the right fix, and a server that runs on has started.
bool CheckRunner::still_crashes(const CheckRun& run) const {
  const auto is_frame = [](const NamedFile& file) { return file.line > 0 && is_source_file(file.path); };
  return run.end == CheckRun::End::failed &&
         (shows_users_error(run.text) ||
          std::ranges::any_of(files_named_in(run.text, list_project(turn_.workspace, turn_.stop)), is_frame));
}

CheckRun CheckRunner::reproduce() {
  constexpr int kSeconds = 20;
  const std::pair key(command_identity(reproduction_), fingerprint_of(turn_));
  if (const auto known = runs_.find(key); known != runs_.end()) return known->second;
  CheckRun result = execute(reproduction_, kSeconds);
  if (result.end == CheckRun::End::passed || still_crashes(result)) {
    runs_[key] = std::move(result);
  } else {
    reproduction_.clear();
  }
  return run();
}

std::string CheckRunner::command() {
  std::string tests = tests_command();
  if (!has_reproduction()) return tests;
  const auto known = runs_.find({command_identity(reproduction_), fingerprint_of(turn_)});
  return tests.empty() || known == runs_.end() || known->second.is_failure() ? reproduction_ : tests;
}

std::string CheckRunner::tests_command() {
  if (turn_.settings.check || !given_.empty()) return given_;
  if (names_missing_script(failed_, turn_.workspace)) failed_.clear();
  if (!failed_.empty()) return failed_;
  return project_test_command(turn_.workspace, list_project(turn_.workspace, turn_.stop));
}

CheckRun CheckRunner::run() {
  const std::string chosen = command();
  if (chosen.empty()) return {};
  if (chosen == reproduction_) return reproduce();
  const std::string identity = command_identity(chosen);
  if (const auto known = runs_.find({identity, fingerprint_of(turn_)}); known != runs_.end())
    return known->second;
  const auto answer = memory_.may_be_slow.find(identity);
  const bool is_new = answer == memory_.may_be_slow.end();
  if (!is_new && !answer->second) return {CheckRun::End::could_not_run, prompt("check.too_slow")};
  // One that has come to its end before is not slow, but stuck.
  const auto longest = memory_.longest_seconds.find(identity);
  const bool has_finished = longest != memory_.longest_seconds.end();
  const int seconds = has_finished                      ? std::max(kQuickSeconds, kSlack * longest->second)
                      : turn_.settings.check || !is_new ? kSlowSeconds
                                                        : kQuickSeconds;
  CheckRun run = execute(chosen, seconds);
  if (run.end == CheckRun::End::timed_out && is_new && !has_finished && !turn_.settings.check) {
    const bool may_be_slow = !std::exchange(has_asked_to_wait_, true) && approve_ &&
                             approve_({Question::Kind::slow_check, chosen}, turn_.stop);
    if (turn_.stop.stop_requested()) throw Cancelled();
    // One that has fallen silent is taken to be stuck.
    if (may_be_slow || run.was_busy) {
      memory_.may_be_slow[identity] = may_be_slow;
      return this->run();
    }
  }
  if (run.is_failure()) failed_ = chosen;
  return runs_[{identity, fingerprint_of(turn_)}] = std::move(run);
}

std::optional<CheckRun> CheckRunner::run_at_start() {
  const auto known = runs_.find({command_identity(command()), ""});
  return known == runs_.end() ? std::nullopt : std::optional(known->second);
}

CheckRun CheckRunner::execute(const std::string& command, int seconds) {
  constexpr std::size_t kMaxOutput = 64'000;  // Enough to name every failure.
  const ToolCall call{new_call_id(), "run_command", {{"command", command}, {"timeout", seconds}}};
  const auto start = std::chrono::system_clock::now();
  const entry::Result result = turn_.gate.run_aside(call, turn_.conversation, {kMaxOutput}, turn_.stop);
  if (turn_.stop.stop_requested()) throw Cancelled();
  CheckRun run = judge(result);
  note_time(command, run, start);
  return run;
}

// A build that fails, or a test file that cannot be loaded, says nothing of how long the tests take.
void CheckRunner::note_time(const std::string& command, const CheckRun& run,
                            std::chrono::system_clock::time_point start) {
  if (run.end != CheckRun::End::passed && !run.failures.are_tests) return;
  const auto took = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now() - start);
  int& longest = memory_.longest_seconds[command_identity(command)];
  longest = std::max(longest, static_cast<int>(took.count()));
}

CheckRun CheckRunner::judge(const entry::Result& result) const {
  using End = CheckRun::End;
  constexpr std::size_t kMaxShown = 1500;
  constexpr int kBadPytestUsage = 4;
  constexpr int kNoPythonTests = 5;
  constexpr int kNotExecutable = 126;
  constexpr int kNotFound = 127;
  const int status = count_at(result.details, "status");
  const bool is_python = contains(result.subject, "pytest") || contains(result.subject, "unittest");
  if (is_python && (status == kNoPythonTests || contains(result.text, "\nRan 0 tests")))
    return {End::no_tests};
  if (result.ok) return {End::passed};
  const std::string text =
      essence_of(result.text, turn_.workspace.root(), std::min(kMaxShown, turn_.context.result_bytes()));
  if (result.details.contains("timed_out")) {
    // Its last line advises a longer timeout.
    const std::string output = text.substr(0, text.rfind('\n') + 1);
    return {End::timed_out,
            output + prompt("check.stuck"),
            {{"timed out"}},
            text_at(result.details, "timed_out") == "busy"};
  }
  if (!result.details.contains("status")) return {End::could_not_run, result.summary};
  if (result.details.contains("offline")) return {End::could_not_run, prompt("check.offline")};
  const Failures failures = failures_in(result.text);
  const std::string missing = missing_dependency(result.text);
  if (!missing.empty() && is_missing_by_this_turn(missing)) return {End::failed, text, failures};
  if (!missing.empty()) return {End::could_not_run, prompt("check.not_installed", fmt::arg("name", missing))};
  const auto is_blamed = [&](const FileEdit& edit) { return mentions(text, name_in(edit.change.path)); };
  if ((status == kNotExecutable || status == kNotFound || lacks_its_target(result.text) ||
       (is_python && status == kBadPytestUsage && contains(result.text, "not found"))) &&
      std::ranges::none_of(edits_of(turn_), is_blamed)) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto cause =
        std::ranges::find_if(lines, [](std::string_view line) { return contains(line, ": "); });
    return {End::could_not_run, std::string(cause == lines.end() ? result.summary : *cause)};
  }
  return {End::failed, text, failures};
}

// A module of the project's own, or one that the turn has begun to import, is a fault of the code.
bool CheckRunner::is_missing_by_this_turn(const std::string& dependency) const {
  if (dependency.starts_with('.') || dependency.starts_with('/')) return true;
  // A path, such as Go's and npm's, has dots for other reasons.
  const std::string name =
      contains(dependency, "/") ? dependency : dependency.substr(0, dependency.find('.'));
  const bool is_part = name != dependency;  // The package itself has been found, wherever it is.
  const auto is_it = [&](const fs::path& path) {
    return path.stem() == name || *path.begin() == name ||
           (is_part && std::count(path.begin(), path.end(), name) > 0);
  };
  const auto names_it = [&](const std::string& line) { return mentions(line, name); };
  return std::ranges::any_of(list_project(turn_.workspace, turn_.stop), is_it) ||
         std::ranges::any_of(edits_of(turn_), [&](const FileEdit& edit) {
           return is_it(edit.change.path) ||
                  (std::ranges::any_of(edit.added, names_it) && std::ranges::none_of(edit.removed, names_it));
         });
}

}  // namespace automata
