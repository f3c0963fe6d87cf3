#pragma once

#include <mutex>
#include <string>
#include <string_view>

namespace automata::mcp {

/// The end of what a server has printed other than messages. Thread-safe.
class LogTail {
 public:
  void add(std::string_view text);
  void clear();

  /// The last ten lines under a heading, to go after a sentence. Empty if there are none.
  std::string quoted() const;

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

}  // namespace automata::mcp
