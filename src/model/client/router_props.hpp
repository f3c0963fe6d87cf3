#pragma once

#include <optional>

#include "automata/json.hpp"
#include "model/client/probe.hpp"

// How our router describes the two servers behind it, at /props.
namespace automata {

/// Has llama-server's own fields too, for other clients.
Json router_props(const ServerInfo& text, const ServerInfo& vision);

/// Empty unless the router wrote them. The window and the tools are the text model's: a vision model that has
/// less says so in an error, which the client learns from, and until then it costs the text nothing.
std::optional<ServerInfo> read_router_props(const Json& props);

}  // namespace automata
