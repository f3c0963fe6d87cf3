#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "mcp/transport/log_tail.hpp"

namespace automata::mcp {

/// Cuts a server's output into one message a line. Any other line is taken for logging that has strayed from
/// stderr.
class LineReader {
 public:
  /// Returns whether the line is a message.
  using Receiver = std::function<bool(std::string_view line)>;

  LineReader(Receiver receive, LogTail& log) : receive_(std::move(receive)), log_(log) {}

  /// Throws Error for a line that is too long, or a flood of strays.
  void feed(std::string_view bytes);

  /// Logs a last line that lacks its end.
  void finish() { log_.add(line_); }

 private:
  void take_line(const std::string& line);

  Receiver receive_;
  LogTail& log_;
  std::string line_;
  int stray_lines_ = 0;
};

}  // namespace automata::mcp
