#include <algorithm>

#include "agent/hooks.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

void bar_tools(StepGuide& guide, std::initializer_list<std::string> tools) {
  guide.barred_tools.insert(guide.barred_tools.end(), tools);
}

}  // namespace

StepAdvisor::StepAdvisor(const Conversation& conversation, const Workspace& workspace, Journal& journal,
                         FilesPreface preface)
    : conversation_(conversation),
      workspace_(workspace),
      journal_(journal),
      preface_(std::move(preface)),
      reading_(read_request(conversation.last_turn().front().as<entry::Prompt>()->text)) {}

// Each hold that rests on the request's words is brief, since they may have been misread.
void StepAdvisor::before_step(StepGuide& guide) {
  const std::span<const Entry> turn = conversation_.last_turn();
  const auto is_steering = [](const Entry& item) {
    return item.as<entry::Note>() != nullptr && item.as<entry::Note>()->from_person;
  };
  if (std::ranges::any_of(turn, is_steering)) reading_ = {};
  const bool untouched = journal_.changes_of(conversation_.turn_id()).empty();
  hold_to_files(guide, untouched);
  if (reading_.only_asks) bar_tools(guide, {"write_file", "edit_file"});
  if (command_failed_ && !reading_.only_asks)
    bar_tools(guide, {"run_command"});  // It would only be run again.
  // A weak model fills these with anything. A result names the one that has become of use.
  for (const char* name : {"timeout", "offset", "limit", "replace_all"}) {
    if (!contains(last_results_, name)) guide.barred_arguments.emplace_back(name);
  }

  // Left free, it says that it has done the work, or that it has checked it.
  constexpr int kMostHeldSteps = 2;
  const bool owes_change =
      reading_.wants_change && !reading_.file_names.empty() && untouched && steps_ < kMostHeldSteps;
  const bool owes_run = reading_.wants_run && steps_since_write_ && *steps_since_write_ < kMostHeldSteps;
  guide.may_answer = !owes_change && !owes_run;
  if (steps_ == 0 && !preface_.shown.empty()) suggest_command(guide);
  // It would say that there was an output, and not what it was.
  constexpr std::size_t kMostQuoted = 100;
  const auto* last = turn.back().as<entry::Result>();
  if (reading_.wants_output && last != nullptr && last->tool == "run_command" && last->ok &&
      last->text.size() <= kMostQuoted && last->text != prompt("command.silent")) {
    guide.answer_opening = prompt("answer.output", fmt::arg("output", last->text));
  }
}

// It guesses sums and sorts by eye, and yet runs commands where the answer is before it.
void StepAdvisor::suggest_command(StepGuide& guide) const {
  const bool computes = reading_.only_asks && reading_.wants_arithmetic;
  if (computes || (reading_.wants_change && reading_.handles_files && !new_files().empty())) {
    guide.thought = prompt(computes ? "thought.arithmetic" : "thought.shell");
    guide.may_answer = false;
    bar_tools(guide, {"write_file", "edit_file", "read_file", "grep"});
  } else if (reading_.only_asks && !reading_.wants_run) {
    bar_tools(guide, {"run_command"});
  }
}

std::vector<std::string> StepAdvisor::new_files() const {
  std::vector<std::string> names = reading_.file_names;
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::any_of(
        preface_.names, [&](const std::string& path) { return path == name || path.ends_with("/" + name); });
  });
  return names;
}

void StepAdvisor::hold_to_files(StepGuide& guide, bool untouched) const {
  constexpr std::size_t kMostFiles = 200;
  const std::vector<std::string> files = workspace_.list_files(kMostFiles, /*hidden=*/true);
  if (files.size() == kMostFiles) return;
  guide.subjects["read_file"] = guide.subjects["edit_file"] = files;
  if (!untouched) return;

  // There is nothing to gain from looking again at what the request's own message shows.
  std::erase_if(guide.subjects["read_file"],
                [&](const std::string& path) { return std::ranges::count(preface_.shown, path) > 0; });
  if (preface_.lists_all) bar_tools(guide, {"list_dir", "glob"});
  // A new name beside a program may be only that of its output.
  const std::vector<std::string> to_make = new_files();
  const bool may_be_output =
      std::ranges::any_of(preface_.shown, is_code_file) && std::ranges::none_of(to_make, is_code_file);
  if (steps_ == 0 && preface_.lists_all && reading_.wants_change && !to_make.empty() && !may_be_output) {
    guide.subjects["write_file"] = to_make;
    bar_tools(guide, {"edit_file"});
  }
}

void StepAdvisor::after_step(const Reply& reply) {
  ++steps_;
  command_failed_ = false;
  last_results_.clear();
  if (steps_since_write_) ++*steps_since_write_;
  for (const entry::Result& result : results_of(reply, conversation_)) {
    last_results_ += result.text;
    if (wrote_a_file(result) && !steps_since_write_) steps_since_write_ = 0;
    if (result.tool != "run_command") continue;
    steps_since_write_.reset();
    command_failed_ = !result.ok;
  }
}

}  // namespace automata
