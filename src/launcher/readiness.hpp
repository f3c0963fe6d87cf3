#pragma once

#include <stop_token>
#include <string>

#include "automata/events.hpp"
#include "launcher/server_slot.hpp"

namespace automata {

enum class Proof {
  health,  ///< Will do where the server says nothing of the kind before it has run the model.
  answer,  ///< The model writes a token.
};

/// Returns once the slot's server gives that proof. Throws Error, with the end of the log, if it never will.
void wait_until_ready(const ServerSlot& slot, const std::string& base_url, Proof proof,
                      const Listener& notify, const std::stop_token& stop);

}  // namespace automata
