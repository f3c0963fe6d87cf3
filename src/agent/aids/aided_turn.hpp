#pragma once

#include "agent/aids/preface.hpp"
#include "agent/loop/turn_loop.hpp"
#include "config/names.hpp"

namespace automata {

/// What a turn works with, be it the person's or a sub-agent's.
struct TurnParts {
  const Settings& settings;
  Conversation& conversation;
  ContextKeeper& context;
  Gate& gate;
  Workspace& workspace;
  Journal& journal;
  ToolMode mode;
};

bool aids_constrained_mode(const TurnParts& parts, Aid aid);

/// Empty unless the model is one that needs it.
FilesPreface preface_for(const TurnParts& parts, const std::string& request);

/// run_turn, with the hooks of the aids that are on, and after them `further`.
std::string run_aided_turn(const TurnParts& parts, FilesPreface preface,
                           const std::vector<TurnHook*>& further, const std::stop_token& stop);

/// Whether the person has typed more since the turn's request.
bool is_steered(std::span<const Entry> turn);

/// The turn's last command, if that failed.
std::string failed_command(std::span<const Entry> turn);

}  // namespace automata
