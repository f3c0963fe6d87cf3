#include "aids/check/judge.hpp"

#include "aids/aids.hpp"
#include "aids/check/attempts.hpp"
#include "aids/check/test_command.hpp"
#include "aids/check/turn_edits.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

using CheckEnd = CheckRun::End;

}  // namespace

void Judge::forget_wishes() {
  is_about_failure_.reset();
  wish_for_tests_.reset();
}

CheckRun Judge::verdict() {
  CheckRun run = can_run_commands(turn_) ? runner_.run() : CheckRun();
  if (!run.is_failure()) run = with_old_tests(std::move(run));
  forget_mended(run);
  report_ = {CheckReport::State::failed, run.end == CheckEnd::no_tests ? "" : runner_.command()};
  if (run.end == CheckEnd::passed) report_.state = CheckReport::State::passed;
  if (run.end == CheckEnd::no_tests) report_.state = CheckReport::State::none;
  if (run.is_failure() && is_excused(run)) {
    report_.state = CheckReport::State::failed_before;
    if (run.end == CheckEnd::failed) return {};
    run = {CheckEnd::could_not_run, prompt("check.too_slow")};
  }
  if (run.end == CheckEnd::could_not_run)
    report_ = {CheckReport::State::could_not_run, report_.command, run.text};
  return run;
}

std::string Judge::failure_text(const CheckRun& run) {
  return prompt("check.failed", fmt::arg("command", runner_.command())) +
         fmt::format("\n{0}\n{1}\n{0}\n", fence_for(run.text), run.text);
}

// The files go back for a moment only if the model says that the failure is none of its business.
bool Judge::is_excused(const CheckRun& run) {
  std::optional<CheckRun> before = runner_.run_at_start();
  if (before && !(before->is_failure() && run.failures.are_among(before->failures))) return false;
  if (!is_about_failure_)
    is_about_failure_ = ask_about_request(turn_, "check.is_about_it", failure_text(run)) != "no";
  if (*is_about_failure_) return false;
  Failures& old = memory_.old_failures[command_identity(runner_.command())];
  if (!old.items.empty() && run.failures.are_among(old)) return true;
  if (!before && can_take_back(turn_, paths_changed_in(turn_))) {
    without_changes(turn_, paths_changed_in(turn_), notify_, [&] {
      notify_(event::Notice{.text = prompt("check.without_changes")});
      before = runner_.run();
      return true;
    });
  }
  if (!before || !before->is_failure() || !run.failures.are_among(before->failures)) return false;
  old = run.failures;
  return true;
}

// A test that has passed since it was excused is no old failure when it breaks again.
void Judge::forget_mended(const CheckRun& run) {
  if (run.end != CheckEnd::passed && !run.failures.are_tests) return;
  std::erase_if(memory_.old_failures[command_identity(runner_.command())].items,
                [&](const std::string& item) { return !run.failures.items.contains(item); });
}

bool Judge::may_change_tests(bool to_test_less) {
  if (!wish_for_tests_) wish_for_tests_ = ask_about_request(turn_, "check.wants_of_tests");
  return wish_for_tests_ == "remove" || (wish_for_tests_ == "change" && !to_test_less);
}

// Empty unless the turn has changed tests in a way that the user, by the model's word, did not ask for.
std::set<std::string> Judge::unwanted_test_edits() {
  std::vector<FileEdit> all = edits_of(turn_);
  // A checkout or a merge brings tests of its own.
  if (turn_.journal.has_changed_repository(turn_.conversation.turn_id())) {
    const std::set<std::string> aimed_at = paths_aimed_at(turn_);
    std::erase_if(all, [&](const FileEdit& edit) { return !aimed_at.contains(edit.change.path); });
  }
  TestEdits edits = test_edits_in(all);
  return edits.paths.empty() || may_change_tests(edits.tests_less) ? std::set<std::string>()
                                                                   : std::move(edits.paths);
}

// A pass counts if the tests as they were pass too. If they do not, they stay as they were.
CheckRun Judge::with_old_tests(CheckRun passed) {
  if (!can_run_commands(turn_) || turn_.settings.check == "") return passed;
  const std::set<std::string> paths = unwanted_test_edits();
  if (paths.empty()) return passed;
  if (!can_take_back(turn_, paths))
    return {CheckEnd::failed,
            prompt("check.tests_changed", fmt::arg("paths", join(paths, ", "))),
            {{"changed tests"}}};
  CheckRun run;
  without_changes(turn_, paths, notify_, [&] {
    run = runner_.run();
    return !run.is_failure();
  });
  if (!run.is_failure()) return passed;
  tell_of_restored(paths);
  return run;
}

void Judge::restore_tests() {
  const std::set<std::string> paths = unwanted_test_edits();
  if (paths.empty() || !can_take_back(turn_, paths)) return;
  without_changes(turn_, paths, notify_, [] { return false; });
  tell_of_restored(paths);
}

void Judge::tell_of_restored(const std::set<std::string>& paths) {
  restored_ = prompt("check.tests_restored", fmt::arg("paths", join(paths, ", ")));
  notify_(event::Notice{event::Notice::Level::warning, restored_});
}

}  // namespace automata
