// The input is an image's file.

#include "media/images.hpp"
#include "fuzz/targets.hpp"
#include "media/pixels.hpp"

namespace automata::fuzz {

void images(std::string_view input) try {
  constexpr int kMaxPixels = 100'000;  // Larger ones only slow the search.
  if (stated_size(input).value_or(PixelSize()).area() > kMaxPixels) return;
  const ModelImage image = prepare_image(input, "p");
  const PixelSize size = stated_size(*image.bytes).value_or(PixelSize());
  require(size.area() > 0 && size.width == image.width && size.height == image.height,
          "what is sent is an image of the size that is noted");
} catch (const Error& refusal) {
  require_readable(refusal);
}

}  // namespace automata::fuzz
