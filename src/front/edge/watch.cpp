#include "front/edge/watch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "automata/error.hpp"
#include "media/pixels.hpp"

namespace automata::edge {
namespace {

constexpr int kPatchSide = 8;
constexpr int kPatchCells = kPatchSide * kPatchSide;
constexpr int kPatchesAcross = 8;
constexpr int kPatchesDown = 6;
constexpr PixelSize kSceneSize{kPatchesAcross * kPatchSide, kPatchesDown* kPatchSide};

struct Patch {
  std::array<double, kPatchCells> pattern{};  ///< Each cell's brightness, less the mean.
  double contrast = 0;                        ///< Their standard deviation, of 255.
  std::array<double, 3> colour{};             ///< The mean of each channel.
  double brightness() const { return (colour[0] + colour[1] + colour[2]) / 3; }
};

Patch patch_at(const RgbPixels& pixels, int place) {
  Patch patch;
  for (int cell = 0; cell < kPatchCells; ++cell) {
    // An image may be smaller than our grid.
    const int x =
        (place % kPatchesAcross * kPatchSide + cell % kPatchSide) * pixels.size.width / kSceneSize.width;
    const int y =
        (place / kPatchesAcross * kPatchSide + cell / kPatchSide) * pixels.size.height / kSceneSize.height;
    for (int channel = 0; channel < 3; ++channel) {
      const double value = pixels.bytes[(y * pixels.size.width + x) * 3 + channel];
      patch.pattern[cell] += value / 3;
      patch.colour[channel] += value / kPatchCells;
    }
  }
  for (double& value : patch.pattern) value -= patch.brightness();
  patch.contrast =
      std::sqrt(std::inner_product(patch.pattern.begin(), patch.pattern.end(), patch.pattern.begin(), 0.0) /
                kPatchCells);
  return patch;
}

bool pattern_differs(const Patch& one, const Patch& other) {
  constexpr double kMinContrast = 7;  // Less is a bare wall, on which a lamp draws gradients.
  constexpr double kMinCorrelation = 0.5;
  if (std::max(one.contrast, other.contrast) < kMinContrast) return false;
  const double covariance =
      std::inner_product(one.pattern.begin(), one.pattern.end(), other.pattern.begin(), 0.0) / kPatchCells;
  return covariance <= kMinCorrelation * one.contrast * other.contrast;
}

bool hue_differs(const Patch& one, const Patch& other) {
  constexpr double kMinBrightness = 25;
  constexpr double kMaxDrift = 0.3;  // More than lies between daylight and a warm lamp.
  if (std::min(one.brightness(), other.brightness()) < kMinBrightness) return false;
  double drift = 0;
  for (int channel = 0; channel < 3; ++channel)
    drift +=
        std::abs(one.colour[channel] / one.brightness() - other.colour[channel] / other.brightness()) / 3;
  return drift > kMaxDrift;
}

}  // namespace

std::optional<Scene> Scene::of(std::string_view file) {
  const std::optional<DecodedPixels> decoded = decode_pixels(file);
  if (!decoded) return std::nullopt;
  return Scene(flatten_and_shrink(*decoded, {std::min(decoded->size.width, kSceneSize.width),
                                             std::min(decoded->size.height, kSceneSize.height)}));
}

bool Scene::is_dark() const {
  constexpr std::uint8_t kBrightest = 30;
  return std::ranges::max(pixels_.bytes) <= kBrightest;
}

bool Scene::differs_from(const Scene& other) const {
  constexpr int kPatches = kPatchesAcross * kPatchesDown;
  int changed = 0;
  for (int place = 0; place < kPatches; ++place) {
    const Patch ours = patch_at(pixels_, place);
    const Patch theirs = patch_at(other.pixels_, place);
    if (pattern_differs(ours, theirs) || hue_differs(ours, theirs)) ++changed;
  }
  return changed * 8 >= kPatches;
}

bool Watch::takes(std::string_view frame) {
  if (scene_ && from_now() < std::max(next_look_.load(), talk_is_over_.load())) return false;
  std::optional<Scene> seen = Scene::of(frame);
  if (!seen)
    throw UsageError("The frame for watching is a broken or cut-off file. Send a whole JPEG or PNG.");
  const bool is_first = !scene_;
  if (seen->is_dark() || (!is_first && !seen->differs_from(*scene_))) return false;
  scene_ = std::move(seen);
  note_look();
  return !is_first;
}

void Watch::note_talk() {
  constexpr std::chrono::seconds kPauseInTalk(30);
  talk_is_over_ = from_now(std::min(every_, kPauseInTalk));
}

}  // namespace automata::edge
