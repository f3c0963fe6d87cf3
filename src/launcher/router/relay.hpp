#pragma once

#include <string>

#include "launcher/router/routing.hpp"
#include "net/http_server.hpp"

namespace automata {

/// Answers one request to the router, and blocks until that is done or the client hangs up.
void relay(const Routes& routes, const IncomingRequest& request, HttpReply reply);

/// In the form of OpenAI's errors.
void send_error(HttpReply& reply, int status, const std::string& message);

}  // namespace automata
