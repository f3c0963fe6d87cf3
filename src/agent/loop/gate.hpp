#pragma once

#include <cstdint>
#include <vector>

#include "agent/context/image_policy.hpp"
#include "agent/history/conversation.hpp"
#include "agent/loop/arguments.hpp"
#include "agent/loop/tool_offer.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"
#include "undo/journal.hpp"

namespace automata {

/// The only way that a tool runs: validate, ask, save for undo, run, put back what is locked, mask secrets,
/// clip, store.
class Gate {
 public:
  Gate(const Settings& settings, Workspace& workspace, Journal& journal, Listener notify, Approver approve);

  /// Replaces all tools. Not while one runs.
  void offer(ToolOffer tools);

  /// Those that a request lists.
  const std::vector<ToolSpec>& specs() const { return listed_; }

  /// The call's result, whatever goes wrong with it, is stored and then reported. Throws only if the store
  /// fails, which leaves the call open, as our death would.
  void run(const ToolCall& call, Conversation& conversation, const ResultRoom& room,
           const std::stop_token& stop);

 private:
  ToolCall unwrap(ToolCall call) const;
  const ToolSpec& admit(const ToolCall& call) const;
  void require_one_meaning(const Tool& tool, const Json& given, const FittedArguments& fitted) const;
  void ask_if_listed(const Tool& tool, const Json& arguments, const std::stop_token& stop) const;
  ToolResult run_recorded(const Tool& tool, const Json& arguments, std::int64_t turn,
                          const ToolContext& context, std::vector<FileChange>& changes);

  const Settings& settings_;
  std::vector<Tool> tools_;
  std::vector<ToolSpec> specs_;  ///< One for each of `tools_`: the listed, and then the indexed.
  std::vector<ToolSpec> listed_;
  Workspace& workspace_;
  Journal& journal_;
  Listener notify_;
  Approver approve_;
};

/// At most `max_bytes` of valid UTF-8: the start and the end, and between them how much was left out.
std::string clip_middle(std::string_view text, std::size_t max_bytes);

}  // namespace automata
