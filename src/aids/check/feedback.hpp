#pragma once

#include <string>

#include "aids/check/judge.hpp"

namespace automata {

/// Tells the model how the check went, and sets its next step on its way.
class Feedback {
 public:
  Feedback(const Turn& turn, CheckRunner& runner, Judge& judge, Wish& wish)
      : turn_(turn), runner_(runner), judge_(judge), wish_(wish) {}

  /// `tried` is a line on the last attempt, if one has just been undone.
  void tell_of_failure(const CheckRun& run, const std::string& tried, bool offers_way_out = false);
  void tell_of_pass();
  void tell_to_start_afresh(const std::string& tried);
  /// In place of the thought that goes with what was told.
  void suggest(std::string thought) { thought_ = std::move(thought); }

  void guide_step(StepGuide& guide);
  /// For a model that, left free, only explains again.
  void hold_to_mending(StepGuide& guide, bool rewrites);

  /// Whether the failure that was told of is taken to be the test's fault.
  bool blames_test() const { return blames_test_; }
  /// The user has said more.
  void reset();

 private:
  bool may_have_outdated_test();

  const Turn& turn_;
  CheckRunner& runner_;
  Judge& judge_;
  Wish& wish_;
  bool blames_test_ = false;
  // For the next step.
  std::string thought_;
  bool has_way_out_ = false;
};

}  // namespace automata
