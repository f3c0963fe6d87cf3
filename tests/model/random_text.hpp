#pragma once

#include <random>
#include <string>
#include <vector>

namespace automata {

/// Inputs for property tests. A seed gives the same ones with every standard library.
class RandomText {
 public:
  explicit RandomText(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }

  /// Up to twelve of the parts, in any order.
  std::string join(const std::vector<std::string>& parts) {
    std::string text;
    for (std::size_t left = below(13); left > 0; --left) text += parts[below(parts.size())];
    return text;
  }

  std::vector<std::string> split(const std::string& text) {
    const std::size_t longest = 1 + below(12);
    std::vector<std::string> pieces;
    for (std::size_t at = 0; at < text.size(); at += pieces.back().size()) {
      pieces.push_back(text.substr(at, 1 + below(longest)));
    }
    return pieces;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace automata
