#include <CLI/CLI.hpp>

#include "actions.hpp"
#include "front/terminal/front_end.hpp"

namespace automata {

void add_join_command(CLI::App& app, Action& chosen) {
  app.add_subcommand("join", "Chat in the daemon's main conversation")->fallthrough()->callback([&chosen] {
    chosen = terminal::join_daemon;
  });
}

}  // namespace automata
