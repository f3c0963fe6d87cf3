#include "media/pixels.hpp"

#include <algorithm>
#include <cmath>

namespace automata {
namespace {

float background_for(const DecodedPixels& source) {
  constexpr std::uint64_t kNearWhite = 225;
  std::uint64_t light = 0;
  std::uint64_t cover = 0;
  const std::uint8_t* pixel = source.bytes.get();
  for (std::int64_t left = source.channels == 4 ? source.size.area() : 0; left > 0; --left, pixel += 4) {
    light += std::uint64_t{pixel[3]} * (pixel[0] + pixel[1] + pixel[2]);
    cover += std::uint64_t{pixel[3]} * 3;
  }
  return light > kNearWhite * cover ? 48 : 255;
}

// An old row or column lies in the new one at `target`, and the rest of it in the next.
struct PixelShare {
  std::size_t target;
  float here;
  float next;
};

PixelShare share_of(std::int64_t index, std::int64_t old_count, std::int64_t new_count) {
  const std::int64_t target = index * new_count / old_count;
  const std::int64_t here = std::min((target + 1) * old_count - index * new_count, new_count);
  const auto whole = static_cast<float>(old_count);
  return {static_cast<std::size_t>(target), static_cast<float>(here) / whole,
          static_cast<float>(new_count - here) / whole};
}

void shrink_row(const std::uint8_t* pixel, int channels, float background,
                const std::vector<PixelShare>& columns, std::vector<float>& row) {
  std::ranges::fill(row, 0);
  for (const PixelShare& share : columns) {
    const float opacity = channels == 4 ? static_cast<float>(pixel[3]) / 255 : 1;
    float* sums = &row[share.target * 3];
    for (int channel = 0; channel < 3; ++channel) {
      const float value = background + (static_cast<float>(pixel[channel]) - background) * opacity;
      sums[channel] += value * share.here;
      sums[channel + 3] += value * share.next;
    }
    pixel += channels;
  }
}

}  // namespace

RgbPixels flatten_and_shrink(const DecodedPixels& source, PixelSize size) {
  const float background = background_for(source);
  std::vector<PixelShare> columns;
  columns.reserve(source.size.width);
  for (int x = 0; x < source.size.width; ++x) columns.push_back(share_of(x, source.size.width, size.width));

  // One column and one row to spare, for the empty `next` of the last.
  const std::size_t stride = std::size_t{3} * size.width;
  std::vector<float> row(stride + 3);
  std::vector<float> sums(stride * (size.height + 1));
  for (int y = 0; y < source.size.height; ++y) {
    const std::uint8_t* pixels = source.bytes.get() + std::int64_t{y} * source.size.width * source.channels;
    shrink_row(pixels, source.channels, background, columns, row);
    const PixelShare share = share_of(y, source.size.height, size.height);
    float* target = &sums[share.target * stride];
    const float* values = row.data();
    for (std::size_t at = 0; at < stride; ++at) {
      target[at] += values[at] * share.here;
      target[at + stride] += values[at] * share.next;
    }
  }
  RgbPixels result{size, std::vector<std::uint8_t>(stride * size.height)};
  for (std::size_t at = 0; at < result.bytes.size(); ++at)
    result.bytes[at] = static_cast<std::uint8_t>(std::min(std::lround(sums[at]), 255L));
  return result;
}

RgbPixels apply_orientation(RgbPixels source, int orientation) {
  if (orientation == 1) return source;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const auto [width, height] = source.size;
  RgbPixels result{transposed ? PixelSize{height, width} : source.size};
  result.bytes.resize(source.bytes.size());
  const std::uint8_t* pixel = source.bytes.data();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, pixel += 3) {
      const std::size_t across = from_right ? width - 1 - x : x;
      const std::size_t down = from_bottom ? height - 1 - y : y;
      std::copy_n(pixel, 3, &result.bytes[3 * (transposed ? across * height + down : down * width + across)]);
    }
  }
  return result;
}

}  // namespace automata
