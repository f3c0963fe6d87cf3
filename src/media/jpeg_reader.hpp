#pragma once

#include <optional>
#include <string_view>

#include "media/codecs.hpp"

// JPEG goes to libjpeg: a crafted one makes Debian 12's stb write past its tables.
namespace automata {

/// Empty for a broken file, as are the pixels.
std::optional<PixelSize> jpeg_size(std::string_view file);
std::optional<DecodedPixels> jpeg_pixels(std::string_view file);

}  // namespace automata
