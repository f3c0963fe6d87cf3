#include "agent/aids/step_advisor.hpp"

#include <algorithm>

#include "agent/aids/aided_turn.hpp"
#include "agent/aids/file_shape.hpp"
#include "agent/loop/hooks.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

constexpr int kMostHeldSteps = 2;

void bar_tools(StepGuide& guide, std::initializer_list<std::string> tools) {
  guide.barred_tools.insert(guide.barred_tools.end(), tools);
}

bool changed_nothing(const entry::Result& result) {
  return result.text == prompt("write.unchanged", fmt::arg("path", result.subject));
}

const entry::Result* last_result(const Conversation& conversation) {
  const Entry* found = last_entry<entry::Result>(conversation.last_turn());
  return found == nullptr ? nullptr : found->as<entry::Result>();
}

}  // namespace

StepAdvisor::StepAdvisor(const Conversation& conversation, const Workspace& workspace, FilesPreface preface,
                         AskYesOrNo ask)
    : conversation_(conversation), workspace_(workspace), preface_(std::move(preface)), ask_(std::move(ask)) {
  std::ranges::move(plan_steps(preface_), std::back_inserter(plan_));
}

void StepAdvisor::before_step(StepGuide& guide) {
  const auto* note = conversation_.last_turn().back().as<entry::Note>();
  if (note != nullptr && note->from_person) {
    preface_.reading = {};
    plan_.clear();
    is_finished_ = false;
  }
  if (note == nullptr) confirm_next_step();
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
  if (is_finished_) hold_to_answer(guide);
}

void StepAdvisor::confirm_next_step() {
  constexpr std::size_t kMostQuoted = 300;
  if (plan_.empty() || plan_.front().question.empty()) return;
  const PlannedStep step = plan_.front();
  plan_.front().question.clear();
  // With the request before its eyes, a weak model answers by that, and not at random.
  const std::string& request = conversation_.last_turn().front().as<entry::Prompt>()->text;
  const std::optional<bool> is_wanted =
      ask_(prompt("plan.question", fmt::arg("request", utf8_head(request, kMostQuoted)),
                  fmt::arg("question", step.question)));
  if (is_wanted == true) return;
  plan_.clear();
  const RequestReading misread = std::exchange(preface_.reading, {});
  // The model says that the only files named are to stay as they are. Left free, a weak one rewrites them
  // anyway.
  const bool is_question = is_wanted == false && steps_ == 0 && step.kind == PlannedStep::Kind::write &&
                           !misread.files.present.empty() && misread.files.absent.empty() &&
                           !misread.speaks_of_running;
  if (!is_question) return;
  preface_.reading = {.files = misread.files, .only_asks = true};
  plan_.push_back({PlannedStep::Kind::answer, prompt("thought.answer")});
}

// It would find itself more to do, in files that are none of its business, and then make up a report.
void StepAdvisor::hold_to_answer(StepGuide& guide) const {
  guide.thought = prompt("thought.done");
  bar_tools(guide, {"write_file", "edit_file", "read_file", "grep", "list_dir", "glob", "run_command"});
  const std::span<const Entry> turn = conversation_.last_turn();
  const std::string language = count_kana(turn.front().as<entry::Prompt>()->text) > 0 ? "_ja" : "";
  if (!failed_command(turn).empty()) {
    guide.answer_opening = prompt("answer.failed" + language);
  } else if (changed_nothing(*last_result(conversation_))) {
    guide.answer_opening = prompt("answer.unchanged" + language);
  }
}

void StepAdvisor::follow(const PlannedStep& step, StepGuide& guide) const {
  if (tries_ == 0) guide.thought = step.thought;
  if (step.kind == PlannedStep::Kind::any) return;
  if (step.kind == PlannedStep::Kind::command || step.kind == PlannedStep::Kind::run) {
    if (tries_ == 0 && !step.subjects.empty()) guide.subjects["run_command"] = step.subjects;
    bar_tools(guide, {"write_file", "edit_file"});
  } else if (step.kind == PlannedStep::Kind::write) {
    hold_writes(guide, step.subjects);
    if (!step.subjects.empty()) bar_tools(guide, {"run_command"});
  } else if (!step.thought.empty() || !preface_.shown.empty()) {
    // It would run commands where the answer is before it.
    if (!preface_.reading.speaks_of_running) bar_tools(guide, {"run_command"});
    if (has_all_in_view() || preface_.nothing_matches) bar_tools(guide, {"grep", "read_file"});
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
    if (is_shown || is_new)
      guide.shapes[path] = shape_to_keep(is_shown ? *shown : SmallFile{path}, preface_.reading);
  }
  if (!may_edit) bar_tools(guide, {"edit_file"});
  if (knows_all && (steps_ > 0 || has_all_in_view()))
    bar_tools(guide, {"grep", "read_file", "list_dir", "glob"});
}

// In a large directory, a file that was only guessed may be the wrong one.
bool StepAdvisor::has_all_in_view() const {
  const NamedFiles& named = preface_.reading.files;
  if (named.present.empty()) return preface_.lists_all && (!preface_.shown.empty() || !named.absent.empty());
  return std::ranges::all_of(named.present, [&](const std::string& path) {
    return std::ranges::count(preface_.shown, path, &SmallFile::path) > 0;
  });
}

// It would say that there was an output, and not what it was.
void StepAdvisor::quote_output(StepGuide& guide) const {
  constexpr std::size_t kMostQuoted = 100;
  const auto wants_output = [](const Wish& wish) {
    return wish.is_question() || wish.kind == Wish::Kind::run;
  };
  const auto* last = conversation_.last_turn().back().as<entry::Result>();
  if (last == nullptr || last->tool != "run_command" || !last->ok || last->text.size() > kMostQuoted ||
      last->text == prompt("command.silent") || std::ranges::none_of(preface_.reading.wishes, wants_output))
    return;
  guide.answer_opening = prompt("answer.output", fmt::arg("output", last->text));
}

void StepAdvisor::after_step(const Reply& reply) {
  using Kind = PlannedStep::Kind;
  ++steps_;
  is_finished_ = false;
  const std::vector<entry::Result> results = results_of(reply, conversation_);
  if (results.empty()) return;
  const entry::Result& result = results.back();
  const bool wrote = wrote_a_file(result);
  const bool changed = wrote && !changed_nothing(result);
  std::erase_if(preface_.shown,
                [&](const SmallFile& file) { return changed && file.path == result.subject; });

  // With no plan, a request that names its file is mostly met by writing it.
  bool is_met = wrote && steps_ == 1;
  if (!plan_.empty()) {
    const Kind kind = plan_.front().kind;
    // A program that was to be run has been, even if it failed; a file that was to be moved has not.
    is_met = kind == Kind::write ? wrote : result.tool == "run_command" && (result.ok || kind == Kind::run);
    if (kind == Kind::any) is_met = wrote || (result.tool == "run_command" && result.ok);
    if (is_met || kind == Kind::answer || ++tries_ == kMostHeldSteps) {
      plan_.pop_front();
      tries_ = 0;
    }
  }
  if (!plan_.empty()) return;
  if (changed && preface_.reading.speaks_of_running) {  // Left free, it says that it has checked its work.
    plan_.push_back({Kind::run, prompt("thought.run")});
    return;
  }
  const NamedFiles& named = preface_.reading.files;
  is_finished_ = ((is_met && result.ok) || (wrote && !changed)) && preface_.reading.is_short &&
                 (!named.present.empty() || !named.absent.empty() || !preface_.reading.speaks_of_making) &&
                 has_made_named_files();
}

bool StepAdvisor::has_made_named_files() const {
  const NamedFiles& named = preface_.reading.files;
  if (!named.are_certain || named.absent.empty()) return true;
  const std::vector<std::string> files = workspace_.list_files(FilesPreface::kMostListed);
  return std::ranges::all_of(named.absent,
                             [&](const std::string& name) { return std::ranges::count(files, name) > 0; });
}

}  // namespace automata
