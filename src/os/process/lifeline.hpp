#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "os/environment.hpp"
#include "os/fd.hpp"

// A lifeline is a named pipe that a small keeper process reads. Every user of a long-lived child holds it
// open for writing. The kernel closes it for those that die, so the keeper sees the end of input exactly when
// the last user is gone, and then stops the child.
namespace automata {

/// Starts the child under a keeper, with its output in `log`, and returns the first hold on the lifeline.
/// The keeper inherits `lock`, which therefore stays taken until the child has ended.
Fd start_on_lifeline(const std::vector<std::string>& argv, const Environment& environment,
                     const std::filesystem::path& lifeline, const std::filesystem::path& log, Fd lock);

/// By the log: whether the child ended while it still had users.
bool ended_by_itself(const std::filesystem::path& log);

/// Empty when no keeper is listening.
Fd hold_lifeline(const std::filesystem::path& lifeline);

}  // namespace automata
