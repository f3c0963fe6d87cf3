#pragma once

#include <vector>

#include "model/model.hpp"
#include "model/probe.hpp"

namespace automata {

struct WireOptions {
  double temperature = 0.2;
  bool stream = true;
  bool switch_thinking = true;
};

/// The body of a chat completion. What grows comes last, so a request's bytes begin as the last one's did.
Json request_body(const Request& request, const ServerInfo& server, const WireOptions& options);

/// The messages in an order that the strictest templates accept: no two of the user's in a row, none straight
/// after a tool's, no empty one of the assistant's, and pictures only in the user's.
std::vector<Message> in_strict_order(const std::vector<Message>& messages);

/// How many tokens of a reply may go to thinking.
int thinking_budget(const Request& request);

}  // namespace automata
