#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "base/text.hpp"

namespace automata {

using Markers = std::span<const std::string_view>;

/// Drops from the front of `text` the first of the markers that is there.
inline bool consume_marker(std::string_view& text, Markers markers) {
  return std::ranges::any_of(markers, [&](std::string_view marker) { return consume(text, marker); });
}

/// Whether `text`, which ends where the stream now does, is the beginning of one of the markers.
inline bool could_become_marker(std::string_view text, Markers markers) {
  return std::ranges::any_of(markers, [&](std::string_view marker) {
    return text.size() < marker.size() && marker.starts_with(text);
  });
}

}  // namespace automata
