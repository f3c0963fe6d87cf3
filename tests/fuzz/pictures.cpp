// The input is a picture's file.

#include "media/pictures.hpp"
#include "fuzz/targets.hpp"
#include "media/codecs.hpp"

namespace automata::fuzz {

void pictures(std::string_view input) try {
  constexpr int kMostPixels = 100'000;  // Larger ones only slow the search.
  if (stated_size(input).value_or(PixelSize()).area() > kMostPixels) return;
  const Picture picture = prepare_picture(input, "p");
  const PixelSize size = stated_size(*picture.bytes).value_or(PixelSize());
  require(size.area() > 0 && size.width == picture.width && size.height == picture.height,
          "what is sent is a picture of the size that is noted");
} catch (const Error& refusal) {
  require_readable(refusal);
}

}  // namespace automata::fuzz
