#include "front/terminal/output/output_tail.hpp"

#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::terminal {
namespace {

constexpr std::size_t kMaxOutputLineBytes = 1000;

// Only for looks: Line makes any sequence harmless, but these are common and would be clutter.
std::string without_colour_codes(std::string_view text) {
  std::string result;
  for (std::size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    result += text.substr(0, at);
    const std::size_t last = text.find_first_not_of("0123456789;:?", at + 2);
    if (last == std::string_view::npos) return result;
    text.remove_prefix(text[last] >= '@' && text[last] <= '~' ? last + 1 : last);
  }
  return result.append(text);
}

Line output_line(std::string_view text) {
  const std::string_view head = utf8_head(text, kMaxOutputLineBytes);
  return Line("    ")
      .add(without_colour_codes(head), kDim)
      .add(head.size() < text.size() ? "…" : "", kDim)
      .clip();
}

}  // namespace

Lines OutputTail::feed(std::string_view chunk) {
  Lines head;
  for (const char byte : chunk) {
    if (byte == '\n') {
      end_line(head);
    } else if (byte != '\r') {
      if (after_return_) partial_.clear();
      if (partial_.size() <= kMaxOutputLineBytes) partial_ += byte;
    }
    after_return_ = byte == '\r';
  }
  return head;
}

void OutputTail::end_line(Lines& head) {
  std::string text = std::exchange(partial_, {});
  if (head_left_ > 0) {
    --head_left_;
    head.push_back(output_line(text));
    return;
  }
  tail_.push_back(std::move(text));
  if (tail_.size() > tail_size_) {
    tail_.pop_front();
    ++skipped_;
  }
}

Lines OutputTail::tail() const {
  Lines lines;
  for (const std::string& text : tail_) lines.push_back(output_line(text));
  if (!trim(partial_).empty()) lines.push_back(output_line(partial_));
  return lines;
}

}  // namespace automata::terminal
