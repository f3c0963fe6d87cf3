#pragma once

#include <string>

#include "automata/daemon.hpp"
#include "os/fd.hpp"

namespace automata {

/// The lock that makes us this data directory's only daemon.
class DaemonInstance {
 public:
  /// Throws Error if another is running.
  DaemonInstance();

  /// Tells other processes where we listen.
  void publish(const std::string& url) const;

 private:
  Fd lock_;
};

}  // namespace automata
