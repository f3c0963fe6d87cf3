#include "mcp/transport/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "mcp/transport/message.hpp"

namespace automata::mcp {

void LineReader::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(piece.size());
    line_ += piece;
    if (line_.size() > kMaxMessageBytes) {
      line_.clear();
      throw Error(kMessageTooLarge);
    }
    if (piece.ends_with('\n')) take_line(std::exchange(line_, {}));
  }
}

void LineReader::take_line(const std::string& line) {
  constexpr int kMaxStrayLines = 100'000;
  if (receive_(line)) {
    stray_lines_ = 0;
    return;
  }
  log_.add(line);
  if (++stray_lines_ > kMaxStrayLines) throw Error("It printed 100,000 lines in a row that are no messages.");
}

}  // namespace automata::mcp
