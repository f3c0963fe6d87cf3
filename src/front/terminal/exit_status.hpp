#pragma once

#include "automata/events.hpp"

namespace automata::terminal {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitLimited = 3;
inline constexpr int kExitInterrupted = 130;

constexpr int exit_status(Outcome::Status status) {
  switch (status) {
    case Outcome::Status::done:
      return kExitDone;
    case Outcome::Status::limited:
      return kExitLimited;
    case Outcome::Status::interrupted:
      return kExitInterrupted;
    case Outcome::Status::failed:
      break;
  }
  return kExitFailed;
}

/// From best to worst: done, limited, failed, interrupted.
constexpr int worse_status(int left, int right) {
  for (const int status : {kExitInterrupted, kExitFailed, kExitLimited}) {
    if (left == status || right == status) return status;
  }
  return kExitDone;
}

}  // namespace automata::terminal
