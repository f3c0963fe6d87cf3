#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace automata {

/// An image that is ready for a model: upright, and no larger than it can use.
struct ModelImage {
  std::string media_type;
  std::shared_ptr<const std::string> bytes;  ///< Shared, since messages are copied at every step.
  int width = 0;
  int height = 0;
  bool is_transient = false;  ///< A camera's frame, which is never stored, and soon leaves the context.
};

// Qwen's models take a token for each square of 28 or 32 pixels; Gemma's about 256 for any image.
inline constexpr int kMinImageTokens = 256;
inline constexpr int kMaxImageTokens = 1340;  ///< A megapixel.

int estimate_tokens(const ModelImage& image);

/// Makes the file upright, opaque and small enough to take at most `max_tokens`. It is always encoded afresh,
/// so no metadata is left. Throws Error, which calls the file `name`.
ModelImage prepare_image(std::string_view file, std::string_view name, int max_tokens = kMaxImageTokens);

}  // namespace automata
