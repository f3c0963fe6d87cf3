#pragma once

#include <stop_token>

#include "automata/settings.hpp"
#include "launcher/saved_prompt.hpp"
#include "model/client/chat_client.hpp"
#include "os/fd.hpp"

namespace automata {

struct Connection {
  ChatClient client;
  Fd hold;            ///< Keeps alive a server that an agent started.
  SavedPrompt saved;  ///< After the hold, so that it goes first.
  bool thinking = false;
};

/// Finds the server of the settings, or starts it, and waits until it can answer.
Connection connect_to_model(const Settings& settings, const Listener& notify, const Approver& approve,
                            const std::stop_token& stop);

}  // namespace automata
