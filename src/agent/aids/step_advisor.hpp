#pragma once

#include <deque>

#include "agent/aids/step_plan.hpp"
#include "agent/loop/side_question.hpp"
#include "agent/loop/turn_loop.hpp"

namespace automata {

/// Takes out of the grammar the steps that cannot be right, judging by the request and by what has been done.
/// The request may have been misread. So the answer is always open, each hold lasts two steps at most, and
/// one that leads to a change of what is there needs the model's yes.
class StepAdvisor : public TurnHook {
 public:
  StepAdvisor(const Conversation& conversation, const Workspace& workspace, FilesPreface preface,
              AskYesOrNo ask);
  void before_step(StepGuide& guide) override;
  void after_step(const Reply& reply) override;

 private:
  void confirm_next_step();
  void hold_to_files(StepGuide& guide) const;
  void hold_writes(StepGuide& guide, const std::vector<std::string>& paths) const;
  void follow(const PlannedStep& step, StepGuide& guide) const;
  bool has_all_in_view() const;
  bool has_made_named_files() const;
  void hold_to_answer(StepGuide& guide) const;
  void quote_output(StepGuide& guide) const;

  const Conversation& conversation_;
  const Workspace& workspace_;
  FilesPreface preface_;  ///< A file leaves `shown` when it may have changed.
  AskYesOrNo ask_;
  std::deque<PlannedStep> plan_;
  int steps_ = 0;
  int tries_ = 0;  ///< At the first of `plan_`.
  bool is_finished_ = false;
};

}  // namespace automata
