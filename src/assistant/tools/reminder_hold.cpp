#include <algorithm>

#include "assistant/tools/agent_tools.hpp"
#include "assistant/tools/reminder_order.hpp"
#include "assistant/tools/tool_parts.hpp"
#include "base/prompts.hpp"

namespace automata {
namespace {

// Left free, a weak model often writes a receipt instead of the call, or miscopies the time.
class ReminderHold : public TurnHook {
 public:
  ReminderHold(const TurnParts& parts, std::string time)
      : conversation_(parts.conversation), time_(std::move(time)) {}

  void before_step(StepGuide& guide) override {
    if (conversation_.last_turn().size() > 1) return;
    guide.subjects["remind"] = {time_};
    guide.barred_arguments.emplace_back("repeat");  // Any rule is in the time.
    guide.thought = prompt("thought.remind");
  }

 private:
  const Conversation& conversation_;
  std::string time_;
};

}  // namespace

std::unique_ptr<TurnHook> reminder_hold(const TurnParts& parts) {
  const auto is_remind = [](const ToolSpec& tool) { return tool.name == "remind" && !tool.stands_in; };
  if (!aids_constrained_mode(parts, Aid::steer_grammar) ||
      std::ranges::none_of(parts.gate.specs(), is_remind))
    return nullptr;
  std::optional<std::string> time =
      assistant::time_of_ordered_reminder(parts.conversation.last_turn().front().as<entry::Prompt>()->text,
                                          assistant::locale_of(parts.settings), assistant::real_now());
  return time ? std::make_unique<ReminderHold>(parts, std::move(*time)) : nullptr;
}

}  // namespace automata
