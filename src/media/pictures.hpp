#pragma once

#include <string_view>

#include "media/picture.hpp"

namespace automata {

// Qwen's models take a token for each square of 28 or 32 pixels; Gemma's about 256 for any picture.
inline constexpr int kLeastPictureTokens = 256;
inline constexpr int kMostPictureTokens = 1340;  ///< A megapixel.

int estimate_tokens(const Picture& picture);

/// Makes the file upright, opaque and small enough to take at most `max_tokens`. It is always encoded afresh,
/// so no metadata is left. Throws Error, which calls the file `name`.
Picture prepare_picture(std::string_view file, std::string_view name, int max_tokens = kMostPictureTokens);

}  // namespace automata
