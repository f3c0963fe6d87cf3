#include "aids/check/wish.hpp"

#include <algorithm>

#include "aids/aids.hpp"
#include "aids/check/turn_edits.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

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

  void before_step(const Turn& /*turn*/, StepGuide& guide) override {
    if (thought_.empty()) return;
    guide.is_held = guide.must_call = true;
    guide.thought = std::exchange(thought_, "");
    open_way_out(guide);
  }

  void after_step(const Turn& turn, const Reply& reply) override {
    const auto acts = [](const entry::Result& result) { return !is_read_only(result.kind); };
    if (std::ranges::any_of(turn.last_results(), acts)) kept_.clear();
    if (has_told_ || !is_final_answer(turn, reply) || takes_way_out(reply)) return;
    const Wish::Kind wish = wish_->unmet(turn);
    if (wish == Wish::Kind::answer) return;
    has_told_ = true;
    kept_ = reply.message.text;
    const std::string kind = wish == Wish::Kind::change ? "change" : "command";
    turn.conversation.append(entry::Note{prompt("nudge.no_" + kind) + " " + offer_of_way_out()});
    thought_ = prompt("thought." + kind) + " ";
  }

  // A model that stands by its answer does not give it again.
  void conclude(const Turn& /*turn*/, Outcome& outcome) override {
    if (!kept_.empty() && outcome.answer != kept_) outcome.answer = trim_end(kept_ + "\n\n" + outcome.answer);
  }

 private:
  std::shared_ptr<Wish> wish_;
  bool has_told_ = false;
  std::string thought_;
  std::string kept_;
};

}  // namespace

std::string offer_of_way_out() { return prompt("wish.way_out", fmt::arg("answer", prompt("wish.stands"))); }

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
  if (key == "change" || (key == "fact" && !turn.workspace.list_files(1).empty()))
    return kind_.emplace(Kind::change);
  return kind_.emplace(key == "command" ? Kind::command : Kind::answer);
}

Wish::Kind Wish::unmet(const Turn& turn) {
  const bool has_run =
      has_result(turn, [](const entry::Result& result) { return result.kind == Tool::Kind::execute; });
  if (!has_changed_anything(turn)) return of(turn) == Kind::command && has_run ? Kind::answer : of(turn);
  // Having written a program, a weak model makes up its output.
  const bool is_untried =
      !has_run && last_entry<entry::Aside>(turn.entries()) == nullptr && can_run_commands(turn);
  return may_ask_ && is_untried && ask_about_request(turn, "wish.to_run") == "yes" ? Kind::command
                                                                                   : Kind::answer;
}

std::unique_ptr<TurnHook> follow_through(std::shared_ptr<Wish> wish) {
  return std::make_unique<FollowThrough>(std::move(wish));
}

}  // namespace automata
