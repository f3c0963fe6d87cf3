#include <algorithm>
#include <deque>

#include "aids/aids.hpp"
#include "aids/planner/planner.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

constexpr int kMaxHeldSteps = 2;

void bar_tools(StepGuide& guide, std::initializer_list<std::string> tools) {
  guide.barred_tools.insert(guide.barred_tools.end(), tools);
}

bool changed_nothing(const entry::Result& result) { return result.details.contains("unchanged"); }

const entry::Result* last_result(const Conversation& conversation) {
  const Entry* found = last_entry<entry::Result>(conversation.last_turn());
  return found == nullptr ? nullptr : found->as<entry::Result>();
}

// Takes out of the grammar the steps that cannot be right, judging by the request and by what has been done.
// The request may have been misread. So the answer is always open, each hold lasts two steps at most, and
// one that leads to a change of what is there needs the model's yes.
class StepAdvisor : public TurnHook {
 public:
  StepAdvisor(const Turn& turn, FilesPreface preface) : turn_(turn), preface_(std::move(preface)) {
    std::ranges::move(plan_steps(preface_), std::back_inserter(plan_));
  }
  void before_step(const Turn& /*turn*/, StepGuide& guide) override;
  void after_step(const Turn& /*turn*/, const Reply& /*reply*/) override;

 private:
  void confirm_next_step();
  void hold_to_files(StepGuide& guide) const;
  void hold_writes(StepGuide& guide, const std::vector<std::string>& paths) const;
  void follow(const PlannedStep& step, StepGuide& guide) const;
  bool has_all_in_view() const;
  bool has_made_named_files() const;
  void hold_to_answer(StepGuide& guide) const;
  void quote_output(StepGuide& guide) const;

  const Turn& turn_;
  FilesPreface preface_;  ///< A file leaves `shown` when it may have changed.
  std::deque<PlannedStep> plan_;
  int steps_ = 0;
  int tries_ = 0;  ///< At the first of `plan_`.
  bool is_finished_ = false;
};

void StepAdvisor::before_step(const Turn& /*turn*/, StepGuide& guide) {
  const auto* note = turn_.entries().back().as<entry::Note>();
  if (note != nullptr && note->from_user) {
    preface_.reading = {};
    plan_.clear();
    is_finished_ = false;
  }
  if (note == nullptr) confirm_next_step();
  const RequestReading& reading = preface_.reading;
  const entry::Result* last = last_result(turn_.conversation);
  hold_to_files(guide);
  if (reading.only_asks && steps_ < kMaxHeldSteps) bar_tools(guide, {"write_file", "edit_file"});
  // A weak model fills these with anything. A result names the one that has become of use.
  for (const char* name : {"timeout", "offset", "limit", "replace_all"}) {
    if (last == nullptr || !contains(last->text, name)) guide.barred_arguments.emplace_back(name);
  }
  const bool command_failed = last != nullptr && last->kind == Tool::Kind::execute && !last->ok;
  if (note != nullptr && !note->from_user) return;  // A fault has been pointed out, which comes first.
  if (!plan_.empty()) return follow(plan_.front(), guide);
  if (command_failed && !reading.only_asks) bar_tools(guide, {"run_command"});  // It would only be run again.
  if (steps_ == 0) hold_writes(guide, likely_targets(preface_));
  quote_output(guide);
  if (is_finished_) hold_to_answer(guide);
}

void StepAdvisor::confirm_next_step() {
  constexpr std::size_t kMaxQuoted = 300;
  if (plan_.empty() || plan_.front().question.empty()) return;
  const PlannedStep step = plan_.front();
  plan_.front().question.clear();
  // With the request before its eyes, a weak model answers by that, and not at random.
  const std::string& request = turn_.request().text;
  const std::optional<bool> is_wanted =
      turn_.ask_model(prompt("plan.question", fmt::arg("request", utf8_head(request, kMaxQuoted)),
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
  const std::span<const Entry> turn = turn_.entries();
  const std::string language = count_kana(turn.front().as<entry::Prompt>()->text) > 0 ? "_ja" : "";
  if (!failed_command(turn).empty()) {
    guide.answer_opening = prompt("answer.failed" + language);
  } else if (changed_nothing(*last_result(turn_.conversation))) {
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
  constexpr std::size_t kMaxFiles = 200;
  const std::vector<std::string> files = turn_.workspace.list_files(kMaxFiles, /*hidden=*/true);
  if (files.size() == kMaxFiles) return;
  guide.subjects["read_file"] = guide.subjects["edit_file"] = files;
  // There is nothing to gain from looking again at what the request's own message shows.
  std::erase_if(guide.subjects["read_file"], [&](const std::string& path) {
    return std::ranges::count(preface_.shown, path, &SmallFile::path) > 0;
  });
  if (preface_.lists_all && steps_ == 0) bar_tools(guide, {"list_dir", "glob"});
}

void StepAdvisor::hold_writes(StepGuide& guide, const std::vector<std::string>& paths) const {
  constexpr std::size_t kMaxRewritten = 1000;  // Up to here, a whole file is less work than an edit.
  if (paths.empty()) return;
  guide.subjects["write_file"] = paths;
  bool may_edit = false;
  bool knows_all = true;
  for (const std::string& path : paths) {
    const auto shown = std::ranges::find(preface_.shown, path, &SmallFile::path);
    const bool is_shown = shown != preface_.shown.end();
    const bool is_new = std::ranges::count(preface_.names, path) == 0;
    may_edit = may_edit || (is_shown ? shown->text.size() > kMaxRewritten : !is_new);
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
  constexpr std::size_t kMaxQuoted = 100;
  const auto wants_output = [](const Wish& wish) {
    return wish.is_question() || wish.kind == Wish::Kind::run;
  };
  const auto* last = turn_.entries().back().as<entry::Result>();
  if (last == nullptr || last->kind != Tool::Kind::execute || !last->ok || last->text.size() > kMaxQuoted ||
      last->details.contains("silent") || std::ranges::none_of(preface_.reading.wishes, wants_output))
    return;
  guide.answer_opening = prompt("answer.output", fmt::arg("output", last->text));
}

void StepAdvisor::after_step(const Turn& /*turn*/, const Reply& /*reply*/) {
  using Kind = PlannedStep::Kind;
  ++steps_;
  is_finished_ = false;
  const std::vector<entry::Result> results = turn_.last_results();
  if (results.empty()) return;
  const entry::Result& result = results.back();
  const bool wrote = result.wrote_a_file();
  const bool ran = result.kind == Tool::Kind::execute;
  const bool changed = wrote && !changed_nothing(result);
  std::erase_if(preface_.shown,
                [&](const SmallFile& file) { return changed && file.path == result.subject; });

  // With no plan, a request that names its file is mostly met by writing it.
  bool is_met = wrote && steps_ == 1;
  if (!plan_.empty()) {
    const Kind kind = plan_.front().kind;
    // A program that was to be run has been, even if it failed; a file that was to be moved has not.
    is_met = kind == Kind::write ? wrote : ran && (result.ok || kind == Kind::run);
    if (kind == Kind::any) is_met = wrote || (ran && result.ok);
    if (is_met || kind == Kind::answer || ++tries_ == kMaxHeldSteps) {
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
  const std::vector<std::string> files = turn_.workspace.list_files(FilesPreface::kMaxListed);
  return std::ranges::all_of(named.absent,
                             [&](const std::string& name) { return std::ranges::count(files, name) > 0; });
}

void add_attached(FilesPreface& preface, const entry::Prompt& asked) {
  // Its words are about what is attached, and not about the directory.
  if (!asked.attached.empty()) preface.reading = {.only_asks = preface.reading.only_asks};
  for (const entry::Attached& attached : asked.attached) {
    if (attached.path.empty()) continue;
    preface.names.push_back(attached.path);
    if (attached.is_whole) preface.shown.push_back({attached.path});
  }
}

class Planner : public Extension {
 public:
  void add_preface(const Turn& turn, entry::Prompt& request) override {
    const bool shows = aids_file_work(turn, Aid::file_context);
    if (!shows && !aids_file_work(turn, Aid::steer_grammar)) return;
    preface_ = look_at_request(turn.workspace, request.text);
    // A procedure asks for more than the request does, so the turn is not over when the request's steps are.
    if (!turn.settings.workflow.empty()) preface_.reading.is_short = false;
    preface_.stands_alone =
        turn.conversation.entries().empty() && std::ranges::all_of(turn.gate.specs(), is_file_tool);
    if (shows) show_files(preface_, turn.workspace, turn.context.result_bytes());
    request.context += preface_.text;
    if (!preface_.shown.empty()) request.taint = std::max(request.taint, Taint::documents);
    add_attached(preface_, request);
  }

  void begin_turn(const Turn& turn, TurnHooks& hooks) override {
    FilesPreface preface = std::exchange(preface_, {});
    if (aids_file_work(turn, Aid::steer_grammar))
      hooks.push_back(std::make_unique<StepAdvisor>(turn, std::move(preface)));
  }

 private:
  FilesPreface preface_;
};

}  // namespace

std::unique_ptr<Extension> planner() { return std::make_unique<Planner>(); }

}  // namespace automata
