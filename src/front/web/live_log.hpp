#pragma once

#include <vector>

#include "automata/events.hpp"

namespace automata::web {

/// The events of the work under way, for a client that comes in the middle. Pieces are joined, progress is
/// replaced, and of a command's output only the end is kept.
class LiveLog {
 public:
  void add(const Event& happened);
  const std::vector<Event>& events() const { return events_; }

 private:
  std::vector<Event> events_;
};

}  // namespace automata::web
