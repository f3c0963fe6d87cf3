#pragma once

#include <optional>
#include <string_view>

#include "media/codecs.hpp"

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

}  // namespace automata::edge
