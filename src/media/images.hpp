#pragma once

#include <string_view>

#include "media/model_image.hpp"

namespace automata {

// Qwen's models take a token for each square of 28 or 32 pixels; Gemma's about 256 for any image.
inline constexpr int kLeastImageTokens = 256;
inline constexpr int kMostImageTokens = 1340;  ///< A megapixel.

int estimate_tokens(const ModelImage& image);

/// Makes the file upright, opaque and small enough to take at most `max_tokens`. It is always encoded afresh,
/// so no metadata is left. Throws Error, which calls the file `name`.
ModelImage prepare_image(std::string_view file, std::string_view name, int max_tokens = kMostImageTokens);

}  // namespace automata
