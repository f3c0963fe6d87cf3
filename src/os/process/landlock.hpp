#pragma once

#include <functional>

#include "os/process/sandbox.hpp"

namespace automata {

bool landlock_available();

/// For Launch::confine: Landlock for files, and a seccomp filter for sockets.
/// Landlock only grants, so a read-only rule inside a writable directory mostly has no effect.
std::function<bool()> landlock_confinement(const SandboxPolicy& policy);

}  // namespace automata
