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

/// The fields of a chat completion that may differ from one step to the next.
Json request_fields(const Request& request, const Settings& settings, const ServerInfo& server,
                    const WireOptions& options);

/// `messages` is JSON. The fields come last, so a request's bytes begin as the last one's did.
std::string request_body(const Request& request, const ServerInfo& server, std::string_view messages,
                         const Json& fields);

/// How many tokens of a reply may go to thinking.
int thinking_budget(const Request& request);

}  // namespace automata
