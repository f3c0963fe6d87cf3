#include "agent/loop/turn_loop.hpp"

#include <fmt/format.h>

namespace automata {

std::string run_turn(Conversation& conversation, ContextKeeper& context, Gate& gate,
                     std::span<TurnHook* const> hooks, int max_steps, const std::stop_token& stop) {
  for (int step = 0; step < max_steps; ++step) {
    StepGuide guide;
    for (TurnHook* hook : hooks) hook->before_step(guide);

    const Reply reply = context.ask(guide, stop);
    for (const ToolCall& call : reply.message.calls)
      gate.run(call, conversation, context.result_room(), stop);
    if (stop.stop_requested()) throw Cancelled();

    for (TurnHook* hook : hooks) hook->after_step(reply);
    if (conversation.is_answered()) return reply.message.text;
  }
  throw LimitReached(
      fmt::format("Stopped after {} steps. Ask it to go on, or raise `max_steps`.", max_steps));
}

}  // namespace automata
