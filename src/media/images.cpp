#include "media/images.hpp"

#include <algorithm>
#include <cmath>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "media/file_kind.hpp"
#include "media/pixels.hpp"

namespace automata {
namespace {

constexpr int kPixelsPerToken = 28 * 28;
constexpr double kMaxSide = 2048;
constexpr std::int64_t kMaxMegapixels = 128;
constexpr std::size_t kMaxPngBytes = std::size_t{768} * 1024;

PixelSize fitted(PixelSize size, int tokens) {
  const double scale = std::min({1.0, kMaxSide / std::max(size.width, size.height),
                                 std::sqrt(tokens * kPixelsPerToken / static_cast<double>(size.area()))});
  const auto scaled = [&](int side) { return std::max(static_cast<int>(side * scale), 1); };
  return {scaled(size.width), scaled(size.height)};
}

DecodedPixels decode_within_limits(std::string_view file, const FileKind& kind, std::string_view name) {
  const auto refusal = [&](std::string_view reason, PixelSize size = {}) {
    return Error(prompt(reason, fmt::arg("name", name), fmt::arg("format", kind.format),
                        fmt::arg("width", size.width), fmt::arg("height", size.height),
                        fmt::arg("most", kMaxMegapixels)));
  };
  if (!kind.is_image()) throw refusal("picture.unknown");
  if (kind.family == FileKind::Family::foreign_image) throw refusal("picture.foreign");
  if (file.size() > kMaxMediaBytes) throw refusal("media.too_large");
  const std::optional<PixelSize> size = stated_size(file);
  if (size && size->area() > kMaxMegapixels * 1'000'000) throw refusal("picture.too_large", *size);
  std::optional<DecodedPixels> pixels = size ? decode_pixels(file) : std::nullopt;
  if (!pixels) throw refusal("picture.broken");
  return std::move(*pixels);
}

}  // namespace

int estimate_tokens(const ModelImage& image) {
  const std::int64_t tokens = PixelSize{image.width, image.height}.area() / kPixelsPerToken;
  return static_cast<int>(std::clamp<std::int64_t>(tokens, kMinImageTokens, kMaxImageTokens));
}

ModelImage prepare_image(std::string_view file, std::string_view name, int max_tokens) {
  const FileKind kind = kind_of(file);
  const bool is_photo = kind.format == "JPEG";
  const DecodedPixels decoded = decode_within_limits(file, kind, name);
  const PixelSize size = fitted(decoded.size, std::clamp(max_tokens, kMinImageTokens, kMaxImageTokens));
  const RgbPixels pixels =
      apply_orientation(flatten_and_shrink(decoded, size), is_photo ? exif_orientation(file) : 1);

  // PNG keeps the small print of a screenshot sharp, but an image is sent again with every request.
  std::string encoded = is_photo ? "" : encode_png(pixels);
  const bool as_png = !is_photo && encoded.size() <= kMaxPngBytes;
  if (!as_png) encoded = encode_jpeg(pixels);
  return {as_png ? "image/png" : "image/jpeg", std::make_shared<const std::string>(std::move(encoded)),
          pixels.size.width, pixels.size.height};
}

}  // namespace automata
