#pragma once

#include <chrono>
#include <cstddef>

namespace automata::edge {

inline constexpr std::size_t kMostDevices = 16;

// Each of the rest holds for one device.
inline constexpr int kMessagesASecond = 50;
inline constexpr int kMessagesInABurst = 200;
inline constexpr std::size_t kMostUnreadBytes = std::size_t{48} << 20;
inline constexpr int kMostUnanswered = 8;
inline constexpr std::size_t kMostTypedCharacters = 8000;
inline constexpr int kMostMegapixels = 25;
/// In base64, and with the text beside it, this still fits a message.
inline constexpr std::size_t kMostReplyAudioBytes = 11'000'000;

/// Long enough for the owner to say yes, and for a recording.
inline constexpr std::chrono::seconds kPatienceForMedia(30);

// Close codes, of RFC 6455 and its registry.
inline constexpr int kPolicyViolation = 1008;
inline constexpr int kTryAgainLater = 1013;

}  // namespace automata::edge
