#include "aids/check/wish.hpp"

#include <algorithm>
#include <array>

#include "aids/aids.hpp"
#include "aids/check/turn_edits.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "workspace/outline.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

bool has_result(const Turn& turn, const std::function<bool(const entry::Result&)>& fits) {
  return std::ranges::any_of(turn.entries(), [&](const Entry& item) {
    const auto* result = item.as<entry::Result>();
    return result != nullptr && !result->details.contains("invalid") && fits(*result);
  });
}

class FollowThrough : public TurnHook {
 public:
  explicit FollowThrough(std::shared_ptr<Wish> wish) : wish_(std::move(wish)) {}

  void before_step(const Turn& turn, StepGuide& guide) override {
    if (!std::exchange(must_act_, false)) return;
    guide.is_held = guide.must_call = true;
    guide.thought = unmet_ == Wish::Kind::command
                        ? prompt("thought.command")
                        : prompt(unmet_ == Wish::Kind::fix ? "thought.fault" : "thought.change") + " ";
    if (std::exchange(has_way_out_, false)) open_way_out(guide);
    if (unmet_ == Wish::Kind::update || unmet_ == Wish::Kind::fix)
      hold_to_own_files(turn, guide, /*spares_tests=*/true);
  }

  void after_step(const Turn& turn, const Reply& reply) override {
    constexpr int kMaxRetries = 2;
    const std::vector<entry::Result> results = turn.last_results();
    const auto acts = [](const entry::Result& result) { return !is_read_only(result.kind); };
    if (std::ranges::any_of(results, acts)) kept_.clear();
    if (unmet_ != Wish::Kind::answer) {
      // It has agreed to make a change, and would take a write that failed for the end of it.
      must_act_ = std::ranges::count(results, Tool::Kind::write, &entry::Result::kind) > 0 &&
                  !has_changed_anything(turn) && retries_++ < kMaxRetries;
      return;
    }
    if (!is_final_answer(turn, reply) || takes_way_out(reply)) return;
    unmet_ = wish_->unmet(turn);
    if (unmet_ == Wish::Kind::answer) return;
    kept_ = reply.message.text;
    const std::string offer = offer_of_way_out(turn);
    has_way_out_ = !offer.empty();
    must_act_ = true;
    turn.conversation.append(
        entry::Note{prompt(Wish::is_change(unmet_) ? "nudge.no_change" : "nudge.no_command") + offer});
  }

  // A model that stands by its answer does not give it again.
  void conclude(const Turn& /*turn*/, Outcome& outcome) override {
    if (!kept_.empty() && outcome.answer != kept_) outcome.answer = trim_end(kept_ + "\n\n" + outcome.answer);
  }

 private:
  std::shared_ptr<Wish> wish_;
  Wish::Kind unmet_ = Wish::Kind::answer;  ///< What the model has been told of.
  bool must_act_ = false;
  bool has_way_out_ = false;
  int retries_ = 0;
  std::string kept_;
};

}  // namespace

std::string offer_of_way_out(const Turn& turn) {
  const std::string_view answer =
      trim(last_entry<entry::Response>(turn.entries())->as<entry::Response>()->message.text);
  constexpr std::size_t kEnd = 400;  // Options may follow the question.
  const std::string end = std::string(utf8_tail(answer, kEnd)) + "\n";
  if (std::ranges::none_of(std::array{"?\n", "? ", "?*", "？", "か。"},
                           [&](const char* mark) { return contains(end, mark); }))
    return "";
  return " " + prompt("wish.way_out", fmt::arg("answer", prompt("wish.stands")));
}

void hold_to_own_files(const Turn& turn, StepGuide& guide, bool spares_tests) {
  constexpr std::size_t kMaxFiles = 200;
  std::vector<std::string> files = list_project(turn.workspace, turn.stop);
  if (spares_tests) std::erase_if(files, is_test_file);
  if (!files.empty() && files.size() <= kMaxFiles)
    guide.subjects["write_file"] = guide.subjects["edit_file"] = files;
}

void open_way_out(StepGuide& guide) { guide.way_out = prompt("wish.stands"); }

bool takes_way_out(const Reply& reply) { return trim(reply.message.text) == prompt_text("wish.stands"); }

Wish::Kind Wish::of(const Turn& turn) {
  using enum Tool::Kind;
  const auto acts = [](const ToolSpec& tool) { return tool.kind == write || tool.kind == execute; };
  const auto does_other_work = [](const entry::Result& result) {
    return result.kind == other || result.kind == note;
  };
  if (!may_ask_ || std::ranges::none_of(turn.gate.specs(), acts) || has_result(turn, does_other_work))
    return Kind::answer;
  const std::size_t corrections = corrections_in(turn.entries()).size();
  if (std::exchange(corrections_, corrections) != corrections) kind_.reset();
  if (kind_) return *kind_;
  const std::string key = ask_about_request(turn, "wish.question");
  // A problem or a piece of news calls for a change only where there is something to change.
  if ((key == "fix" || key == "update") && !turn.workspace.list_files(1).empty())
    return kind_.emplace(key == "fix" ? Kind::fix : Kind::update);
  return kind_.emplace(key == "change" ? Kind::change : key == "command" ? Kind::command : Kind::answer);
}

Wish::Kind Wish::unmet(const Turn& turn) {
  const bool has_run =
      has_result(turn, [](const entry::Result& result) { return result.kind == Tool::Kind::execute; });
  if (!has_changed_anything(turn)) return of(turn) == Kind::command && has_run ? Kind::answer : of(turn);
  // Having written a program, a weak model makes up its output.
  const auto is_program = [&](const FileChange& change) {
    return is_source_file(change.path) &&
           (change.kind == FileChange::Kind::created || mentions(turn.request().text, change.path));
  };
  const bool is_untried =
      !has_run && last_entry<entry::Aside>(turn.entries()) == nullptr && can_run_commands(turn) &&
      std::ranges::any_of(turn.journal.changes_of(turn.conversation.turn_id()), is_program);
  return may_ask_ && is_untried && ask_about_request(turn, "wish.to_run") == "yes" ? Kind::command
                                                                                   : Kind::answer;
}

std::unique_ptr<TurnHook> follow_through(std::shared_ptr<Wish> wish) {
  return std::make_unique<FollowThrough>(std::move(wish));
}

}  // namespace automata
