#pragma once

#include <atomic>

#include "front/edge/playback.hpp"
#include "front/edge/scene.hpp"

namespace automata::edge {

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
