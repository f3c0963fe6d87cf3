#pragma once

#include <vector>

#include "automata/settings.hpp"
#include "model/client/probe.hpp"
#include "model/client/request_body.hpp"
#include "model/client/wire_messages.hpp"
#include "model/model.hpp"
#include "net/http_client.hpp"

namespace automata {

/// The server was silent for longer than `request_timeout`.
struct ReplyTimedOut : Error {
  using Error::Error;
};

/// The model as the server offers it, with what can be fixed by asking again.
class ChatClient {
 public:
  ChatClient(const Settings& settings, Endpoint endpoint, ServerInfo server, HttpClient http);

  /// Throws ContextOverflow, ToolsRefused, Cancelled or Error.
  Reply complete(const Request& request, const Listener& notify, const std::stop_token& stop);

  const ServerInfo& server() const { return server_; }

  /// For a window that an overflow has revealed.
  void learn_window(int tokens) { server_.window = tokens; }

 private:
  Reply attempt(const Request& request, const WireOptions& wire, const Listener& notify,
                const std::stop_token& stop);

  const Settings& settings_;
  Endpoint endpoint_;
  ServerInfo server_;
  HttpClient http_;
  WireOptions wire_;
  MessageWriter messages_;
};

}  // namespace automata
