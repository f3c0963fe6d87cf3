#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "automata/settings.hpp"
#include "automata/tool.hpp"

namespace automata {

/// How the resident reaches the person's own screens. All are called from its threads.
struct ResidentLinks {
  /// Shows it at once in the browsers and terminals that are there. It does not block.
  std::function<void(const event::Announcement&)> show;
  /// Returns once it is in the main conversation, which waits for a turn under way. One whose key is there
  /// already is not added again. Throws Error or Cancelled.
  std::function<void(const event::Announcement&, const std::stop_token&)> record;
  /// For the daemon's log.
  std::function<void(const event::Notice&)> log;
  std::vector<Tool> tools;  ///< Offered to check-ins and tasks, beside those of the settings.
  Listener trace;           ///< Hears their events.
};

/// Before anyone can talk to the daemon. A memory that is still empty has missed no night, so that the first
/// words of the first conversation are not summarised as they are said.
void note_empty_memory(const Settings& settings);

/// Keeps time on threads of its own: reminders, scheduled tasks, check-ins, the nightly summary, the outbox.
class Resident {
 public:
  Resident(Settings settings, ResidentLinks links);
  /// Stops at once. What was under way is taken up by the next one.
  ~Resident();
  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata
