#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "automata/tool.hpp"

namespace automata {

/// The tools of one conversation, by how the model comes to them.
struct ToolOffer {
  std::vector<Tool> listed;            ///< In every request, with their schemas.
  std::vector<Tool> indexed;           ///< Only named, and called through kUseTool.
  std::vector<std::string> stand_ins;  ///< Those that only hand an instruction to a sub-agent.
};

/// The gate unwraps a call of this, so that the tool that it names is validated and asked for like any other.
inline constexpr std::string_view kUseTool = "use_tool";

/// Lists `own`, and `others` too unless their schemas would take over a fifth of the window. A schema that is
/// then asked for arrives as a result, so the prompt's prefix stays as it is.
ToolOffer offer_tools(std::vector<Tool> own, std::vector<Tool> others, int window);

}  // namespace automata
