#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "automata/events.hpp"
#include "automata/settings.hpp"

namespace automata {

struct Finding {
  enum class Level { ok, warning, problem };
  Level level = Level::ok;
  std::string topic;
  std::string detail;
  std::string remedy;  ///< Empty when there is nothing to do.
};

/// Checks the set-up, with a few short model requests, and reports each finding as it is made.
/// Starts the server if `auto_start` is on, telling `on_event`. Throws only Cancelled.
void check_setup(const Settings& settings, const std::function<void(const Finding&)>& report,
                 const Listener& on_event = {}, const std::stop_token& stop = {});

}  // namespace automata
