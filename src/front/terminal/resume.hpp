#pragma once

#include <stop_token>
#include <string>

#include "automata/settings.hpp"
#include "front/terminal/front_end.hpp"

namespace automata::terminal {

/// The value for AgentOptions::resume, for which it may ask the person. Throws UsageError or Cancelled.
std::string conversation_to_resume(const Settings& settings, const Resume& resume,
                                   const std::stop_token& stop);

}  // namespace automata::terminal
