#include <algorithm>

#include "aids/aids.hpp"
#include "base/prompts.hpp"

namespace automata {
namespace {

class FirstStep : public TurnHook {
 public:
  void before_step(const Turn& turn, StepGuide& guide) override {
    if (!std::exchange(has_asked_, true)) {
      if (turn.workspace.list_files(1).empty()) return;
      const std::string wanted = ask_about_request(turn, "wish.first_step");
      if (wanted == "command" && can_run_commands(turn)) guide.thought = prompt("thought.shell");
      // It says the same of many a complaint.
      is_question_ = wanted == "answer" && ends_with_question(turn.request().text);
    }
    // A note may be the user's, or say that a change is wanted after all.
    if (is_question_ && last_entry<entry::Note>(turn.entries()) == nullptr)
      bar_tools(turn, Tool::Kind::write, guide);
  }

 private:
  bool has_asked_ = false;
  bool is_question_ = false;
};

}  // namespace

std::unique_ptr<Extension> first_step() {
  return hook_extension<FirstStep>([](const Turn& turn) {
    return aids_constrained_mode(turn, Aid::steer_grammar) && works_on_files(turn) &&
           !turn.context.is_spoken();
  });
}

}  // namespace automata
