#pragma once

#include <memory>
#include <optional>

#include "agent/loop/turn_loop.hpp"

namespace automata {

/// What the user wanted of a turn that has changed nothing, by the model's own word.
class Wish {
 public:
  enum class Kind {
    answer,
    command,
    // The rest call for a change.
    change,
    update,  ///< Of files that are there.
    fix,
  };
  static bool is_change(Kind kind) { return kind >= Kind::change; }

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

/// A model that has stopped to ask the user is not driven on: the step in which it must make a call has one
/// way out. This tells it so. It is empty after an answer with no question, since a weak model takes any way
/// out.
std::string offer_of_way_out(const Turn& turn);
void open_way_out(StepGuide& guide);
bool takes_way_out(const Reply& reply);

/// Told to mend something, a weak model writes a new file beside the faulty one, or rewrites the test.
void hold_to_own_files(const Turn& turn, StepGuide& guide, bool spares_tests);

/// Once in a turn, tells a model that has only talked to do what was wanted. It may keep its answer.
std::unique_ptr<TurnHook> follow_through(std::shared_ptr<Wish> wish);

}  // namespace automata
