#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/calls/markers.hpp"
#include "model/model.hpp"

// Wrappers of a model that recover from a faulty reply.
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

inline constexpr std::string_view kToolFence = "```tool";

/// What a call written as text may begin with, in any family's syntax.
Markers call_openers();

/// Reads the calls that begin at the front of `text`, and moves past them. Empty, with `text` unchanged, if
/// that is no call. The names are not checked; `tools` only helps to split one from what follows it.
std::vector<ToolCall> read_written_calls(std::string_view& text, const std::vector<ToolSpec>& tools);

/// Whether a reply without a real call holds one that was not run. An envelope, which is JSON or a Python
/// dict with a name and arguments, counts anywhere if it names one of `tools`. A call in a family's markup
/// counts whatever it names, and so does an envelope that is the whole reply, bare or in one fence.
bool describes_call(std::string_view text, const std::vector<ToolSpec>& tools);

/// Ends a reply with Stop::unframed if it opens with a bare call, or a call's bare arguments, and then writes
/// on; or with a Python dict for any tool but a command's. That is a copy of how the template lists the
/// tools, filled in with no thought.
Model without_unframed_calls(Model inner);

/// Moves reasoning that a server left in the text, between any family's tags, to where it belongs.
Model with_thoughts_apart(Model inner);

/// Ends a reply that keeps repeating one passage, or reaches its guide's limit, with Stop::runaway.
Model with_runaway_guard(Model inner);

/// Ends a reply of endless blank space for the guard above, which must be further out. This goes next to the
/// server, since the layers between hold blank space back.
Model with_blank_watch(Model inner);

}  // namespace automata
