#pragma once

#include <memory>

#include "agent/history/conversation.hpp"
#include "tools/tools.hpp"

namespace automata {

struct RecallRequest {
  std::string text;
  int window = 0;  ///< In tokens.
  /// A weak model overlooks what it was told a few turns ago, unless that stands beside the question.
  bool repeats_what_was_told = false;
};

/// Long-term memory as one agent uses it. With memory off, it does nothing and opens nothing.
class AgentMemory {
 public:
  explicit AgentMemory(ToolKit kit);
  ~AgentMemory();
  AgentMemory(const AgentMemory&) = delete;
  AgentMemory& operator=(const AgentMemory&) = delete;

  /// They must not outlive this object.
  std::vector<Tool> tools();

  /// What goes before a new request, which is not yet in the conversation.
  std::string preface(const Conversation& conversation, const RecallRequest& request,
                      const std::stop_token& stop);

  /// Makes the conversation's finished turns searchable, and drops those that were undone.
  /// Trouble is a Notice, since the turn itself went well.
  void keep_up_with(Conversation& conversation);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Makes all turns of a conversation searchable, the last even without an answer. Throws Error.
void record_conversation(const Settings& settings, Conversation& conversation);

/// Drops a deleted conversation's turns, and their summaries. Does nothing with memory off.
void forget_conversation(const Settings& settings, const std::string& id);

}  // namespace automata
