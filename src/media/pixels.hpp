#pragma once

#include "media/codecs.hpp"

namespace automata {

/// Each new pixel is the mean of the area that it covers. What is transparent becomes white, or dark grey if
/// the drawing is itself near white. `size` must be no larger than the old one.
RgbPixels flatten_and_shrink(const DecodedPixels& source, PixelSize size);

/// Turns and mirrors the pixels as their EXIF orientation asks.
RgbPixels set_upright(RgbPixels source, int orientation);

}  // namespace automata
