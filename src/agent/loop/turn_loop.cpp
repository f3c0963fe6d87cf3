#include "agent/loop/turn_loop.hpp"

#include <fmt/format.h>

namespace automata {

std::string run_turn(const Turn& turn, const TurnHooks& hooks) {
  for (int step = 0; step < turn.settings.max_steps; ++step) {
    StepGuide guide;
    for (const auto& hook : hooks) hook->before_step(turn, guide);

    const Reply reply = turn.context.ask(guide, turn.stop);
    for (const ToolCall& call : reply.message.calls)
      turn.gate.run(call, turn.conversation, turn.context.result_room(), turn.stop);
    if (turn.stop.stop_requested()) throw Cancelled();

    for (const auto& hook : hooks) hook->after_step(turn, reply);
    if (turn.conversation.is_answered()) return reply.message.text;
  }
  throw LimitReached(
      fmt::format("Stopped after {} steps. Ask it to go on, or raise `max_steps`.", turn.settings.max_steps));
}

std::vector<entry::Result> Turn::last_results() const {
  std::vector<entry::Result> results;
  const std::span<const Entry> turn = entries();
  const Entry* reply = last_entry<entry::Response>(turn);
  if (reply == nullptr) return results;
  for (const Entry& item : turn.subspan(reply - turn.data())) {
    if (const auto* result = item.as<entry::Result>()) results.push_back(*result);
  }
  return results;
}

}  // namespace automata
