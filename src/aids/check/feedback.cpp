#include "aids/check/feedback.hpp"

#include <algorithm>

#include "aids/aids.hpp"
#include "aids/check/leading.hpp"
#include "aids/check/test_command.hpp"
#include "aids/check/turn_edits.hpp"
#include "aids/context/excerpts.hpp"
#include "base/prompts.hpp"
#include "workspace/outline.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

// In the user's own words, and not in an error that they have pasted.
bool names_a_test(const Turn& turn) {
  const std::string& request = turn.request().text;
  return error_lines_in(request).empty() && test_command_in(request).empty() &&
         std::ranges::any_of(files_named_in(request, list_project(turn.workspace, turn.stop)),
                             [](const NamedFile& file) { return is_test_file(file.path); });
}

}  // namespace

void Feedback::tell_of_failure(const CheckRun& run, const std::string& tried, bool offers_way_out) {
  std::string note = judge_.failure_text(run);
  if (shows_files(turn_)) note += excerpts_for(turn_, run.text);
  for (const std::string& part : {tried, judge_.take_note()}) note += part.empty() ? "" : part + "\n";
  blames_test_ = blames_test_ || may_have_outdated_test();
  note += prompt(blames_test_ ? "check.update_test" : "check.mend");
  has_way_out_ = offers_way_out;
  turn_.conversation.append(entry::Note{note + (has_way_out_ ? offer_of_way_out() : "")});
  thought_ = blames_test_ ? prompt("thought.old_test") : prompt("thought.fault") + " ";
}

void Feedback::tell_of_pass() {
  turn_.conversation.append(entry::Note{prompt("check.passes")});
  thought_ = prompt("thought.done");
}

void Feedback::tell_to_start_afresh(const std::string& tried) {
  turn_.conversation.append(entry::Note{tried + "\n" + prompt("check.start_afresh")});
  thought_ = prompt("thought.change") + " ";
}

void Feedback::guide_step(StepGuide& guide) {
  if (!thought_.empty()) guide.thought = std::exchange(thought_, "");
  if (std::exchange(has_way_out_, false)) open_way_out(guide);
}

void Feedback::hold_to_mending(StepGuide& guide, bool rewrites) {
  guide.is_held = guide.must_call = true;
  guide.barred_tools.emplace_back("run_command");  // The check runs after each change.
  const bool is_fix = runner_.has_failed_at_start();
  const bool may_change_tests = (!is_fix || names_a_test(turn_)) && judge_.may_change_tests(false);
  // With no error from the user to go by, a weak model puts the blame on the tests.
  if (is_fix && !may_change_tests && error_lines_in(turn_.request().text).empty()) {
    if (guide.thought.ends_with(' ')) guide.thought = prompt("thought.fault_in_code") + " ";
    if (rewrites) {
      guide.barred_tools.emplace_back("edit_file");
      guide.thought = prompt("thought.rewrite");
    }
  }
  const std::string output = runner_.run().text;
  if (!missing_dependency(output).empty()) return;
  hold_to_own_files(turn_, guide,
                    {.code = !blames_test_, .tests = may_change_tests, .data = !is_fix, .named_in = output});
}

void Feedback::reset() {
  blames_test_ = false;
  thought_.clear();
}

// The test that has begun to fail may hold what the user wanted changed.
bool Feedback::may_have_outdated_test() {
  return !edits_of(turn_).empty() && runner_.has_passed_at_start() &&
         (wish_.as_stated(turn_) == Wish::Kind::update || sets_users_number(turn_)) &&
         judge_.may_change_tests(false);
}

}  // namespace automata
