#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Decoding, scaling and encoding images.
namespace automata {

struct PixelSize {
  int width = 0;
  int height = 0;
  std::int64_t area() const { return std::int64_t{width} * height; }
};

/// Rows from the top, a byte a channel.
struct DecodedPixels {
  PixelSize size;
  int channels = 0;  ///< 3 for RGB, 4 for RGBA.
  std::unique_ptr<std::uint8_t, void (*)(void*)> bytes;
};

struct RgbPixels {
  PixelSize size;
  std::vector<std::uint8_t> bytes;
};

// These take PNG, JPEG, BMP and the first frame of a GIF. They are empty for a broken file.
/// Reads only the header.
std::optional<PixelSize> stated_size(std::string_view file);
std::optional<DecodedPixels> decode_pixels(std::string_view file);

/// From 1 to 8, as EXIF numbers them. 1, upright, if the JPEG does not say.
int exif_orientation(std::string_view jpeg);

std::string encode_png(const RgbPixels& pixels);
std::string encode_jpeg(const RgbPixels& pixels);

/// Each new pixel is the mean of the area that it covers. What is transparent becomes white, or dark grey if
/// the drawing is itself near white. `size` must be no larger than the old one.
RgbPixels flatten_and_shrink(const DecodedPixels& source, PixelSize size);

/// Turns and mirrors the pixels as their EXIF orientation asks.
RgbPixels apply_orientation(RgbPixels source, int orientation);

}  // namespace automata
