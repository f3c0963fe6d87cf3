#include "agent/loop/hooks.hpp"

namespace automata {

std::vector<entry::Result> results_of(const Reply& reply, const Conversation& conversation) {
  const std::span<const Entry> turn = conversation.last_turn();
  std::vector<entry::Result> results;
  if (reply.message.calls.empty()) return results;
  for (const Entry& item : turn.subspan(last_entry<entry::Response>(turn) - turn.data())) {
    if (const auto* result = item.as<entry::Result>()) results.push_back(*result);
  }
  return results;
}

bool wrote_a_file(const entry::Result& result) {
  return result.ok && (result.tool == "write_file" || result.tool == "edit_file");
}

}  // namespace automata
