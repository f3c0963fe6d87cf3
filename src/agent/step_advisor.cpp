#include "agent/step_advisor.hpp"

#include <algorithm>

#include "agent/hooks.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

constexpr int kMostHeldSteps = 2;

void bar_tools(StepGuide& guide, std::initializer_list<std::string> tools) {
  guide.barred_tools.insert(guide.barred_tools.end(), tools);
}

const entry::Result* last_result(const Conversation& conversation) {
  const Entry* found = last_entry<entry::Result>(conversation.last_turn());
  return found == nullptr ? nullptr : found->as<entry::Result>();
}

// Asked to mend one function, a weak model writes the file again without the others.
std::vector<std::string> definitions_in(std::string_view code) {
  std::vector<std::string> starts;
  for (const std::string_view line : split_lines(code)) {
    const std::string_view first = line.substr(0, line.find(' '));
    if (is_among(first, "def class function export fn func") && contains(line, " "))
      starts.emplace_back(trim_end(line.substr(0, line.find_first_of("(:={\n"))));
  }
  return starts;
}

}  // namespace

StepAdvisor::StepAdvisor(const Conversation& conversation, const Workspace& workspace, FilesPreface preface)
    : conversation_(conversation), workspace_(workspace), preface_(std::move(preface)) {
  std::ranges::move(plan_steps(preface_), std::back_inserter(plan_));
}

void StepAdvisor::before_step(StepGuide& guide) {
  const auto* note = conversation_.last_turn().back().as<entry::Note>();
  if (note != nullptr && note->from_person) {
    preface_.reading = {};
    plan_.clear();
  }
  const RequestReading& reading = preface_.reading;
  const entry::Result* last = last_result(conversation_);
  hold_to_files(guide);
  if (reading.only_asks && steps_ < kMostHeldSteps) bar_tools(guide, {"write_file", "edit_file"});
  // A weak model fills these with anything. A result names the one that has become of use.
  for (const char* name : {"timeout", "offset", "limit", "replace_all"}) {
    if (last == nullptr || !contains(last->text, name)) guide.barred_arguments.emplace_back(name);
  }
  const bool command_failed = last != nullptr && last->tool == "run_command" && !last->ok;
  if (note != nullptr && !note->from_person) return;  // A fault has been pointed out, which comes first.
  if (!plan_.empty()) return follow(plan_.front(), guide);
  if (command_failed && !reading.only_asks) bar_tools(guide, {"run_command"});  // It would only be run again.
  if (steps_ == 0) hold_writes(guide, likely_targets(preface_));
  quote_output(guide);
}

void StepAdvisor::follow(const PlannedStep& step, StepGuide& guide) const {
  if (tries_ == 0) guide.thought = step.thought;
  guide.may_answer = step.kind == PlannedStep::Kind::answer;
  if (step.kind == PlannedStep::Kind::command) {
    bar_tools(guide, {"write_file", "edit_file", "read_file", "grep", "list_dir", "glob"});
  } else if (step.kind == PlannedStep::Kind::write) {
    hold_writes(guide, step.paths);
    if (!step.paths.empty()) bar_tools(guide, {"run_command"});
  } else if (!step.thought.empty() || !preface_.shown.empty()) {
    // It would run commands where the answer is before it.
    if (!preface_.reading.speaks_of_running) bar_tools(guide, {"run_command"});
    if (!preface_.shown.empty()) bar_tools(guide, {"grep", "read_file"});
  }
}

void StepAdvisor::hold_to_files(StepGuide& guide) const {
  constexpr std::size_t kMostFiles = 200;
  const std::vector<std::string> files = workspace_.list_files(kMostFiles, /*hidden=*/true);
  if (files.size() == kMostFiles) return;
  guide.subjects["read_file"] = guide.subjects["edit_file"] = files;
  // There is nothing to gain from looking again at what the request's own message shows.
  std::erase_if(guide.subjects["read_file"], [&](const std::string& path) {
    return std::ranges::count(preface_.shown, path, &SmallFile::path) > 0;
  });
  if (preface_.lists_all && steps_ == 0) bar_tools(guide, {"list_dir", "glob"});
}

void StepAdvisor::hold_writes(StepGuide& guide, const std::vector<std::string>& paths) const {
  constexpr std::size_t kMostRewritten = 1000;  // Up to here, a whole file is less work than an edit.
  if (paths.empty()) return;
  guide.subjects["write_file"] = paths;
  bool may_edit = false;
  bool knows_all = true;
  for (const std::string& path : paths) {
    const auto shown = std::ranges::find(preface_.shown, path, &SmallFile::path);
    const bool is_shown = shown != preface_.shown.end();
    const bool is_new = std::ranges::count(preface_.names, path) == 0;
    may_edit = may_edit || (is_shown ? shown->text.size() > kMostRewritten : !is_new);
    knows_all = knows_all && (is_shown || is_new);
    if (!is_shown && !is_new) continue;
    const std::string_view text = is_shown ? std::string_view(shown->text) : "";
    FileShape& shape = guide.shapes[path];
    shape.is_json = path.ends_with(".json") && !contains(text, "// ") && !contains(text, "/*");
    if (is_code_file(path) && !preface_.reading.speaks_of_removing && !contains(text, "```"))
      shape.line_starts = definitions_in(text);
  }
  if (!may_edit) bar_tools(guide, {"edit_file"});
  const auto is_shown = [&](const std::string& path) {
    return std::ranges::count(preface_.shown, path, &SmallFile::path) > 0;
  };
  if (knows_all && std::ranges::all_of(preface_.reading.files.present, is_shown))
    bar_tools(guide, {"grep", "read_file"});
}

// It would say that there was an output, and not what it was.
void StepAdvisor::quote_output(StepGuide& guide) const {
  constexpr std::size_t kMostQuoted = 100;
  const auto* last = conversation_.last_turn().back().as<entry::Result>();
  if (last == nullptr || last->tool != "run_command" || !last->ok || last->text.size() > kMostQuoted ||
      last->text == prompt("command.silent") ||
      std::ranges::none_of(preface_.reading.wishes, &Wish::is_question))
    return;
  guide.answer_opening = prompt("answer.output", fmt::arg("output", last->text));
}

void StepAdvisor::after_step(const Reply& reply) {
  ++steps_;
  bool is_met = false;
  bool wrote = false;
  for (const entry::Result& result : results_of(reply, conversation_)) {
    const bool ran = result.tool == "run_command";
    wrote = wrote || wrote_a_file(result);
    std::erase_if(preface_.shown,
                  [&](const SmallFile& file) { return wrote_a_file(result) && file.path == result.subject; });
    if (plan_.empty()) continue;
    // A program that was to be run has been, even if it failed; a file that was to be moved has not.
    const bool was_to_run = plan_.front().thought == prompt("thought.run");
    is_met =
        is_met || (plan_.front().kind == PlannedStep::Kind::write ? wrote : ran && (result.ok || was_to_run));
  }
  if (!plan_.empty() &&
      (is_met || ++tries_ == kMostHeldSteps || plan_.front().kind == PlannedStep::Kind::answer)) {
    plan_.pop_front();
    tries_ = 0;
  }
  // Left free, it says that it has checked its work.
  if (wrote && plan_.empty() && preface_.reading.speaks_of_running)
    plan_.push_back({PlannedStep::Kind::command, prompt("thought.run")});
}

}  // namespace automata
