#pragma once

#include <string>
#include <vector>

#include "agent/aids/preface.hpp"

namespace automata {

/// A step that a request seems to call for.
struct PlannedStep {
  enum class Kind { write, command, run, answer, any };
  Kind kind = Kind::answer;
  std::string thought;                ///< Sets the model on its way; empty leaves it to think for itself.
  std::vector<std::string> subjects;  ///< The paths or commands to choose from; empty for any.
  /// For a step that may change what is there: the model must say yes to it, or the plan is given up.
  std::string question;
};

/// In order. Left to itself, a weak model does one part of a request, by rewriting some file, and says that
/// all is done. Empty where the request's words are unclear.
std::vector<PlannedStep> plan_steps(const FilesPreface& preface);

/// The new files that a first write may be to, whatever is asked for; empty for any.
std::vector<std::string> likely_targets(const FilesPreface& preface);

}  // namespace automata
