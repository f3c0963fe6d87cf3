#pragma once

#include "model/model.hpp"

namespace automata {

struct RecoveryRules {
  std::vector<ToolSpec> tools;
  bool tool_fences = false;    ///< A fenced block of the language `tool` is a call, whatever it names.
  bool other_syntaxes = true;  ///< So is any model family's own markup, if it names one of `tools`.
};

/// Runs the model, and turns calls that it left in its text or its reasoning into real ones. Their markup is
/// kept from the listener. The text as it came is left in `written`, unless more of it followed the calls.
Reply complete_with_recovery(const Model& model, const Request& request, const RecoveryRules& rules,
                             const Listener& notify, const std::stop_token& stop);

}  // namespace automata
