#include "mcp/transport/log_tail.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::mcp {

void LogTail::add(std::string_view text) {
  constexpr std::size_t kKept = 2048;
  const std::scoped_lock lock(mutex_);
  text_ += text;
  if (text_.size() > 2 * kKept) text_ = std::string(utf8_tail(text_, kKept));
}

void LogTail::clear() {
  const std::scoped_lock lock(mutex_);
  text_.clear();
}

std::string LogTail::quoted() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string_view> lines = split_lines(text_);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  std::string quote = lines.empty() ? "" : "\nIts last output:";
  for (const std::string_view line : std::span(lines).last(std::min<std::size_t>(lines.size(), 10)))
    quote.append("\n  ").append(utf8_head(trim_end(line), 300));
  return escape_invalid_utf8(quote);
}

}  // namespace automata::mcp
