#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "model/calls/call_syntax.hpp"
#include "model/calls/recovery.hpp"
#include "model/calls/text_form.hpp"

namespace automata {
namespace {

std::string write_with_fences(const Message& message) {
  std::string text = message.text;
  for (const ToolCall& call : message.calls) {
    text +=
        fmt::format("\n{}\n{}\n```", kToolFence, dump({{"name", call.name}, {"arguments", call.arguments}}));
  }
  return std::string(trim(text));
}

}  // namespace

Model in_prompt_mode(Model inner, bool other_syntaxes) {
  return [=, inner = std::move(inner)](const Request& request, const Listener& notify,
                                       const std::stop_token& stop) {
    const TextForm form{"fences", prompt("fences.instructions", fmt::arg("tools", list_tools(request.tools))),
                        write_with_fences};
    const RecoveryRules rules{request.tools, /*tool_fences=*/true, other_syntaxes};
    Reply reply = complete_with_recovery(inner, as_plain_text(request, form), rules, notify, stop);
    // Neither a result that the model made up nor a call in another syntax must enter the history.
    const bool faithful = reply.message.calls.empty() || trim_end(reply.message.written).ends_with("```");
    if (faithful) reply.message.written_form = form.name;
    return reply;
  };
}

}  // namespace automata
