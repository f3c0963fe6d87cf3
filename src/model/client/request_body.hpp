#pragma once

#include "automata/settings.hpp"
#include "model/client/probe.hpp"
#include "model/model.hpp"

namespace automata {

/// What the client gives up when a server cannot cope with it.
struct WireOptions {
  bool stream = true;
  bool switch_thinking = true;
};

/// The body of a chat completion, but for its messages.
Json request_fields(const Request& request, const Settings& settings, const ServerInfo& server,
                    const WireOptions& options);

/// `messages` is JSON. It comes last, since it is what grows.
std::string request_body(const Json& fields, std::string_view messages);

/// How many tokens of a reply may go to thinking.
int thinking_budget(const Request& request);

}  // namespace automata
