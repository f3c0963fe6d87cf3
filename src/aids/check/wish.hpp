#pragma once

#include <memory>
#include <optional>
#include <string>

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

  /// The model is asked once for each message of the user's.
  Kind as_stated(const Turn& turn);
  /// Whether it has said that only an answer is wanted. To have said nothing is not that.
  bool is_stated_question() const { return key_ == "answer"; }

  /// It is `answer` without asking if the turn has used a tool that
  /// does other work, or no tool could write or run.
  Kind of(const Turn& turn);

  /// What was wanted and has not been begun; `answer` for nothing.
  Kind unmet(const Turn& turn);

 private:
  bool may_ask_;
  std::optional<std::string> key_;
  std::size_t corrections_ = 0;
};

/// Once in a turn, tells a model that has only talked to do what was wanted. It may keep its answer.
std::unique_ptr<TurnHook> follow_through(std::shared_ptr<Wish> wish);

}  // namespace automata
