#pragma once

#include <span>
#include <stop_token>

#include "agent/context/context_keeper.hpp"
#include "agent/history/conversation.hpp"
#include "agent/loop/gate.hpp"

namespace automata {

/// Ends the turn with Outcome::Status::limited.
struct LimitReached : Error {
  using Error::Error;
};

/// How a feature takes part in a turn. It keeps the turn going by appending a note, and ends it by throwing.
class TurnHook {
 public:
  virtual ~TurnHook() = default;
  virtual void before_step(StepGuide& /*guide*/) {}
  /// Called when every call of the reply has its result.
  virtual void after_step(const Reply& /*reply*/) {}
};

/// Asks the model and runs its calls until it has the last word, which is returned.
std::string run_turn(Conversation& conversation, ContextKeeper& context, Gate& gate,
                     std::span<TurnHook* const> hooks, int max_steps, const std::stop_token& stop);

}  // namespace automata
