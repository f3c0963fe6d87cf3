#include "speech/utterance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "speech/speech.hpp"

namespace automata {
namespace {

constexpr int kWhisperRate = 16000;
constexpr std::size_t kFrameSize = kWhisperRate / 50;
constexpr Seconds kFrameTime{0.02};
constexpr std::size_t kMinSyllable = 4;  // In frames, as is the next.
constexpr std::size_t kMargin = 25;

// In decibels, from full scale but for the last.
constexpr float kMuted = -85;
constexpr float kMinVoice = -70;
constexpr float kMinHeldNote = -42;
constexpr float kContrast = 6;

// Takes out an offset and most of hum and rumble: two poles at 150 Hz.
std::vector<float> without_rumble(const std::vector<float>& samples) {
  constexpr float kStep = 0.057F;
  std::vector<float> passed = samples;
  float low = samples.front();
  float lower = 0;
  float dither = 1e-7F;  // Or digital silence would fade into subnormal numbers, which are many times slower.
  for (float& sample : passed) {
    dither = -dither;
    sample += dither;
    low += kStep * (sample - low);
    lower += kStep * (sample - low - lower);
    sample -= low + lower;
  }
  return passed;
}

float product_of(const float* left, const float* right, std::size_t count) {
  return std::inner_product(left, left + count, right, 0.0F);
}

std::vector<float> frame_levels(const std::vector<float>& samples) {
  std::vector<float> levels(samples.size() / kFrameSize);
  for (std::size_t at = 0; at < levels.size(); ++at) {
    const float* frame = &samples[at * kFrameSize];
    levels[at] = 10 * std::log10(product_of(frame, frame, kFrameSize) / kFrameSize + 1e-12F);
  }
  return levels;
}

// Muted stretches do not count, or the hiss of a microphone that opens late would stand out.
float background_of(std::vector<float> levels) {
  std::erase_if(levels, [](float level) { return level < kMuted; });
  if (levels.empty()) return kMuted;
  std::ranges::sort(levels);
  return levels[levels.size() / 10];
}

// Whether the frame comes again after the period of a voice, from 70 to 500 Hz.
bool repeats_like_a_voice(const std::vector<float>& samples, std::size_t at) {
  const float* frame = &samples[std::min(at * kFrameSize, samples.size() - 2 * kFrameSize)];
  const float energy = product_of(frame, frame, kFrameSize);
  for (std::size_t lag = kWhisperRate / 500; lag <= kWhisperRate / 70; ++lag) {
    const float both = std::sqrt(energy * product_of(frame + lag, frame + lag, kFrameSize));
    if (product_of(frame, frame + lag, kFrameSize) > 0.7F * both) return true;
  }
  return false;
}

struct Stretch {
  std::size_t from = 0;
  std::size_t to = 0;
  bool empty() const { return from == to; }
};

// From the first syllable to the last: a run of frames that reaches `peak`, and stays near it for long
// enough.
Stretch stretch_of_syllables(const std::vector<float>& levels, float peak) {
  Stretch found;
  std::size_t run = 0;
  bool has_peaked = false;
  for (std::size_t at = 0; at < levels.size(); ++at) {
    run = levels[at] > peak - kContrast / 2 ? run + 1 : 0;
    has_peaked = run > 0 && (has_peaked || levels[at] > peak);
    if (run < kMinSyllable || !has_peaked) continue;
    if (found.empty()) found.from = at + 1 - run;
    found.to = at + 1;
  }
  return found;
}

void keep_only(const Stretch& stretch, std::vector<float>& samples) {
  samples.resize(std::min(samples.size(), (stretch.to + kMargin) * kFrameSize));
  const std::size_t before = (stretch.from - std::min(stretch.from, kMargin)) * kFrameSize;
  samples.erase(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(before));
}

void amplify(std::vector<float>& samples, float loudest_level) {
  constexpr float kTargetLevel = -24;
  if (loudest_level >= kTargetLevel) return;
  const auto [lowest, highest] = std::ranges::minmax(samples);
  const float gain =
      std::min(std::pow(10.0F, (kTargetLevel - loudest_level) / 20), 1 / std::max(-lowest, highest));
  for (float& sample : samples) sample *= gain;
}

}  // namespace

std::optional<Utterance> find_utterance(const Sound& sound) {
  Utterance found{resampled(sound, kWhisperRate)};
  std::vector<float>& samples = found.sound.samples;
  if (samples.size() < kMinSyllable * kFrameSize) return std::nullopt;
  const std::vector<float> passed = without_rumble(samples);
  const std::vector<float> levels = frame_levels(passed);
  const auto loudest = std::ranges::max_element(levels);
  found.has_pitch = repeats_like_a_voice(passed, loudest - levels.begin());

  Stretch stretch = stretch_of_syllables(levels, std::max(background_of(levels) + kContrast, kMinVoice));
  // A drawn-out vowel that is cut close has no background to stand out from.
  if (stretch.empty() && found.has_pitch) stretch = stretch_of_syllables(levels, kMinHeldNote);
  if (stretch.empty()) return std::nullopt;
  found.sounding = kFrameTime * static_cast<double>(stretch.to - stretch.from);
  found.begins = kFrameTime * static_cast<double>(stretch.from);
  keep_only(stretch, samples);
  amplify(samples, *loudest);
  return found;
}

}  // namespace automata
