#pragma once

#include <memory>

#include "agent/extension.hpp"
#include "config/names.hpp"

// Extensions that help a weak model. Each checks its own switch with aid_is_on(); the two limits share
// `steer_grammar`, and the clock has none.
namespace automata {

/// Puts the time before a request.
std::unique_ptr<Extension> clock_preface();

/// Warns of a call that keeps giving the same result, and then stops the turn.
std::unique_ptr<Extension> loop_guard();

/// Shows the files that a request is about, and holds the grammar to the steps that it seems to call for.
std::unique_ptr<Extension> planner();

/// A weak model miscopies URLs. So until a page has been read, `fetch_page` accepts only those of the
/// request, and a sub-agent in its place gets the whole request. If that only asks what the page says, the
/// answer comes next.
std::unique_ptr<Extension> address_limits();

/// A weak model saves a question as a fact, and searches for what it has just been shown. So `remember` is
/// barred for a bare question, `recall` when memories came with the request, and both right after their use.
/// For a factual question it also bars changes to lists, reminders and memories, and pages that nobody named.
/// It allows two list calls then, and none at first if memories were attached and no list is mentioned.
std::unique_ptr<Extension> memory_limits();

/// Tells the model when the Python or JSON that it has written does not parse.
std::unique_ptr<Extension> syntax_check();

/// Tells the model, a bounded number of times, what was wrong with a reply that did nothing. Then, or when it
/// is switched off, such a reply ends the turn.
std::unique_ptr<Extension> nudger();

inline bool aids_constrained_mode(const Turn& turn, Aid aid) {
  return turn.context.model().mode() == ToolMode::constrained && aid_is_on(turn.settings, aid);
}

/// Whether it is one of the default tools, which all work on the directory's files.
bool is_file_tool(const ToolSpec& tool);

/// As aids_constrained_mode, and the model works on the files itself, not through a sub-agent.
bool aids_file_work(const Turn& turn, Aid aid);

}  // namespace automata
