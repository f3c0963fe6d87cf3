#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "front/edge/playback.hpp"
#include "media/pixels.hpp"

namespace automata::edge {

/// A frame, shrunk until the sensor's noise has averaged out.
class Scene {
 public:
  /// Nothing for a broken file.
  static std::optional<Scene> of(std::string_view file);

  /// As with the lights off, or the lens covered.
  bool is_dark() const;

  /// Whether an eighth of it shows something else. Each part is judged by its pattern and its hue, which more
  /// light or less leaves as they are.
  bool differs_from(const Scene& other) const;

 private:
  explicit Scene(RgbPixels pixels) : pixels_(std::move(pixels)) {}

  RgbPixels pixels_;
};

/// Decides which frames the model is shown while it watches.
class Watch {
 public:
  explicit Watch(std::chrono::seconds every) : every_(every) {}

  /// The first frame only sets the scene, and one that is taken becomes it. For one thread.
  /// Throws UsageError for a broken file.
  bool takes(std::string_view frame);

  // From any thread. Each puts the next look off.
  void note_look() { next_look_ = from_now(every_); }
  void note_talk();

 private:
  const std::chrono::seconds every_;
  std::optional<Scene> scene_;
  std::atomic<Instant> next_look_;
  std::atomic<Instant> talk_is_over_;
};

}  // namespace automata::edge
