#pragma once

#include <cstdint>
#include <vector>

#include "agent/entry.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"
#include "workspace/journal.hpp"

namespace automata {

/// The only way that a tool runs: validate, ask, save for undo, run, put back what is locked, clip.
class Gate {
 public:
  Gate(const Settings& settings, std::vector<Tool> tools, const Workspace& workspace, Journal& journal,
       Listener notify, Approver approve);

  const std::vector<ToolSpec>& specs() const { return specs_; }

  /// Every call gets exactly one result, whatever goes wrong with it.
  entry::Result run(const ToolCall& call, std::int64_t turn, std::size_t max_bytes,
                    const std::stop_token& stop);

 private:
  const ToolSpec& admit(const ToolCall& call) const;
  void ask_if_listed(const Tool& tool, const Json& arguments, const std::stop_token& stop) const;
  ToolResult run_recorded(const Tool& tool, const Json& arguments, std::int64_t turn,
                          const ToolContext& context);

  const Settings& settings_;
  std::vector<Tool> tools_;
  std::vector<ToolSpec> specs_;
  const Workspace& workspace_;
  Journal& journal_;
  Listener notify_;
  Approver approve_;
};

/// At most `max_bytes` of valid UTF-8: the start and the end, and between them how much was left out.
std::string clip_middle(std::string_view text, std::size_t max_bytes);

}  // namespace automata
