#pragma once

#include <memory>
#include <optional>

#include "agent/loop/turn_loop.hpp"

namespace automata {

/// What the user wanted of a turn that has changed nothing, by the model's own word.
class Wish {
 public:
  enum class Kind { answer, change, command };

  explicit Wish(bool may_ask) : may_ask_(may_ask) {}

  /// Asks once for each message of the user's. It is `answer` without asking if the turn has used a tool that
  /// does other work, or no tool could write or run.
  Kind of(const Turn& turn);

  /// What was wanted and has not been begun; `answer` for nothing.
  Kind unmet(const Turn& turn);

 private:
  bool may_ask_;
  std::optional<Kind> kind_;
  std::size_t corrections_ = 0;
};

/// A step that must make a call has one way out, so that a model which has rightly stopped to ask is not
/// driven on. This tells the model of it.
std::string offer_of_way_out();
void open_way_out(StepGuide& guide);
bool takes_way_out(const Reply& reply);

/// Once in a turn, tells a model that has only talked to do what was wanted. It may keep its answer.
std::unique_ptr<TurnHook> follow_through(std::shared_ptr<Wish> wish);

}  // namespace automata
