#pragma once

#include <algorithm>
#include <cstddef>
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

/// Follows Markdown a character at a time, to tell text that is merely quoted from text that is meant.
class CodeTracker {
 public:
  void add(char next) {
    if (next == '`') {
      if (run_++ == 0) run_starts_line_ = line_is_blank_;
    } else if (run_ > 0) {
      end_run();
    }
    if (next == '\n') {
      in_span_ = in_block_quote_ = false;
      line_is_blank_ = true;
    } else if (next != ' ' && next != '\t') {
      if (line_is_blank_) in_block_quote_ = next == '>';
      line_is_blank_ = false;
    }
  }

  /// Whether the next character would stand in a fenced block, a code span or a block quote.
  bool quoted() const {
    CodeTracker settled = *this;
    if (run_ > 0) settled.end_run();
    return settled.fence_ > 0 || settled.in_span_ || in_block_quote_;
  }

  bool at_line_start() const { return line_is_blank_; }

 private:
  void end_run() {
    if (run_starts_line_ && run_ >= 3) {
      fence_ = fence_ == 0 ? run_ : run_ >= fence_ ? 0 : fence_;
    } else {
      in_span_ = !in_span_;
    }
    run_ = 0;
  }

  std::size_t run_ = 0;
  std::size_t fence_ = 0;
  bool run_starts_line_ = false;
  bool in_span_ = false;
  bool in_block_quote_ = false;
  bool line_is_blank_ = true;
};

}  // namespace automata
