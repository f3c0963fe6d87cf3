#include "front/edge/watch.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>

namespace automata::edge {
namespace {

struct Shot {
  double person_at = 0.5;  ///< From 0, at the left, to 1. Beyond that nobody is there.
  double noise = 4;
  std::function<double(double value, double x, int channel)> light = [](double value, double, int) {
    return value;
  };
};

// A wall, a bookshelf, a media, and a user in front of them.
std::array<double, 3> room_colour(double x, double y, double person_at) {
  if (std::hypot(x - person_at, (y - 0.35) * 0.75) < 0.11) return {205, 160, 135};
  if (y > 0.5 && std::abs(x - person_at) < 0.2) return {50, 60, 95};
  if (y > 0.8) return {140, 105, 70};
  const double spine = 60 + static_cast<int>(x * 40) * 53 % 130;
  return x < 0.25 ? std::array{spine, spine * 0.9, spine * 0.8} : std::array<double, 3>{180, 178, 170};
}

Scene scene_of(const Shot& shot, unsigned seed) {
  std::mt19937 chance(seed);
  std::normal_distribution<double> noise(0, shot.noise);
  RgbPixels pixels{{256, 192}};
  for (int at = 0; at < 256 * 192; ++at) {
    const int row = at / 256;
    const double x = at % 256 / 256.0;
    const std::array<double, 3> colour = room_colour(x, row / 192.0, shot.person_at);
    for (int channel = 0; channel < 3; ++channel) {
      const double value = shot.light(colour.at(channel), x, channel) + noise(chance);
      pixels.bytes.push_back(static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0)));
    }
  }
  return *Scene::of(encode_jpeg(pixels));
}

TEST(Scene, IsTheSameThroughNoiseLightingAndFidgeting) {
  const Scene before = scene_of({}, 1);
  const std::vector<Shot> shots = {
      {.noise = 20},
      {.person_at = 0.508},
      {.light = [](double value, double, int) { return value * 0.35; }},
      {.light = [](double value, double, int) { return value * 1.2 + 25; }},
      {.light = [](double value, double, int) { return 255 * std::pow(value / 255, 1.8); }},
      {.light = [](double value, double x, int) { return value * (0.6 + 0.6 * x); }},
      {.light = [](double value, double, int channel) { return value * (1.2 - 0.25 * channel); }}};
  for (const Shot& shot : shots) EXPECT_FALSE(scene_of(shot, 2).differs_from(before)) << &shot - shots.data();
}

TEST(Scene, ChangesWhenThePersonLeavesOrMoves) {
  const Scene before = scene_of({}, 1);
  EXPECT_TRUE(scene_of({.person_at = 2}, 2).differs_from(before));
  EXPECT_TRUE(before.differs_from(scene_of({.person_at = 2}, 2)));
  EXPECT_TRUE(scene_of({.person_at = 0.75}, 2).differs_from(before));
}

TEST(Scene, KnowsDarknessTinyImagesAndBrokenFiles) {
  EXPECT_TRUE(scene_of({.light = [](double value, double, int) { return value / 20; }}, 1).is_dark());
  const Scene red = *Scene::of(encode_png({{1, 1}, {200, 0, 0}}));
  EXPECT_FALSE(red.is_dark());
  EXPECT_TRUE(red.differs_from(*Scene::of(encode_png({{1, 2}, {0, 0, 200, 0, 0, 200}}))));
  EXPECT_FALSE(Scene::of("\x89PNG"));
}

}  // namespace
}  // namespace automata::edge
