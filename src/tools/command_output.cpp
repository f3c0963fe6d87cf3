#include "tools/command_output.hpp"

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {

bool CommandOutput::add(std::string_view piece) {
  constexpr std::size_t kMostShown = std::size_t{1} << 20;
  constexpr std::size_t kMostRead = std::size_t{256} << 20;
  binary_ = binary_ || piece.find('\0') != std::string_view::npos;
  if (total_ < kMostShown && !binary_) {
    const std::size_t whole = whole_characters(unshown_.append(piece));
    if (whole > 0) context_.show(std::string_view(unshown_).substr(0, whole));
    unshown_.erase(0, whole);
  }
  total_ += piece.size();

  // Errors come last, so the end gets the larger share.
  const std::size_t head_size = context_.max_bytes / 3;
  const std::string_view for_head = piece.substr(0, head_size - head_.size());
  head_ += for_head;
  tail_ += piece.substr(for_head.size());
  tail_.erase(0, tail_.size() - std::min(tail_.size(), context_.max_bytes - head_size));
  return total_ < kMostRead;
}

std::string CommandOutput::for_model() const {
  if (binary_) return prompt("command.binary", fmt::arg("bytes", total_));
  std::string text = head_ + tail_;
  if (total_ > text.size()) {
    text = fmt::format("{}\n{}\n{}", head_.substr(0, whole_characters(head_)),
                       prompt("command.clipped", fmt::arg("bytes", total_ - text.size())),
                       utf8_tail(tail_, tail_.size() - 1));
  }
  if (!is_utf8(text)) text = prompt("command.not_utf8") + "\n" + escape_invalid_utf8(text);
  return std::string(trim_end(text));
}

}  // namespace automata
