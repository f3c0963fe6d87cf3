#pragma once

#include <string>

#include "model/model.hpp"
#include "os/fd.hpp"

// The user comes first. It rests on a file lock, so it holds across processes, and ends with one that dies.
namespace automata {

/// For as long as this lives, background work stays off the server at `base_url`.
class PriorityLock {
 public:
  explicit PriorityLock(const std::string& base_url, bool is_claimed = true);

 private:
  Fd lock_;
};

/// Waits while anyone holds a PriorityLock. A running request when someone takes the lock is cancelled, with
/// a ReplyDiscarded, and made again afterwards.
Model giving_way(Model inner, const std::string& base_url);

/// For a server that must never get two requests at once.
Model one_at_a_time(Model inner, const std::string& base_url);

}  // namespace automata
