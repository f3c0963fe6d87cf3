#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/shell/shell.hpp"

namespace automata {

bool CommandOutput::add(std::string_view piece) {
  constexpr std::size_t kCutMargin = std::size_t{16} << 10;
  constexpr std::size_t kMaxShown = std::size_t{1} << 20;
  constexpr std::size_t kMaxRead = std::size_t{256} << 20;
  binary_ = binary_ || piece.find('\0') != std::string_view::npos;
  if (total_ < kMaxShown && !binary_) {
    const std::size_t whole = whole_characters(unshown_.append(piece));
    if (whole > 0) context_.show(std::string_view(unshown_).substr(0, whole));
    unshown_.erase(0, whole);
  }
  total_ += piece.size();
  last_piece_ = {};

  const std::size_t max_kept = context_.max_bytes + kCutMargin;
  head_ += piece.substr(0, max_kept - head_.size());
  tail_ += piece;
  tail_.erase(0, tail_.size() - std::min(tail_.size(), max_kept));
  return total_ < kMaxRead;
}

std::string CommandOutput::for_model(std::string_view command, SecretMasker& secrets) const {
  if (binary_) return prompt("command.binary", fmt::arg("bytes", total_));
  std::string text = head_;
  if (total_ > context_.max_bytes) {
    // Errors come last, so the end gets the larger share.
    const std::size_t head_size = context_.max_bytes / 3;
    const std::size_t tail_size = context_.max_bytes - head_size;
    secrets.refresh();
    const std::string head = secrets.mask_output(head_, command, 0, utf8_head(head_, head_size).size());
    const std::string tail =
        secrets.mask_output(tail_, command, tail_.size() - utf8_tail(tail_, tail_size).size());
    text = fmt::format("{}\n{}\n{}", head,
                       prompt("command.clipped", fmt::arg("bytes", total_ - context_.max_bytes)), tail);
  }
  if (!is_utf8(text)) text = prompt("command.not_utf8") + "\n" + escape_invalid_utf8(text);
  return std::string(trim_end(text));
}

}  // namespace automata
