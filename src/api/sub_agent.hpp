#pragma once

#include "agent/aids/aided_turn.hpp"

namespace automata {

struct SubTask {
  std::string instruction;
  ToolOffer tools;
  /// Any task, and not the use of one tool: it gets the project's instructions too.
  bool is_general = false;
};

/// Does the errand in a fresh conversation, and returns the summary. It runs on the caller's thread, between
/// two of the parent's requests, so one slot is enough; and what it changes belongs to the parent's turn.
ToolResult run_sub_agent(const TurnParts& parent, ModelStack& model, const Listener& notify,
                         const Approver& approve, SubTask task, const ToolContext& call);

/// Wraps what can be nested as the work of that call, and passes all else on as it is.
Listener nested_in(const std::string& call_id, const Listener& notify);

}  // namespace automata
