#pragma once

#include <cstddef>

namespace automata {

inline constexpr std::size_t kMaxCallsInReply = 128;
inline constexpr auto kTooManyCalls = "The model made over 128 calls in one reply.";

/// Of a call that is written in a syntax other than JSON. With more it is malformed.
inline constexpr std::size_t kMaxWrittenArguments = 200;

}  // namespace automata
