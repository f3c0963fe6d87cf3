#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

#include "agent/loop/side_question.hpp"

namespace automata::edge {

/// What the assistant has lately said while watching, on any device. For any thread.
class Remarks {
 public:
  /// False for silence, for the last remark over again, and for what the model says holds no news.
  bool is_news(const std::string& remark, const AskYesOrNo& ask) const;

  void note(const std::string& remark);

  /// The last few, for the model. Empty if there are none.
  std::string recent() const;

 private:
  struct Made {
    std::string text;
    std::chrono::system_clock::time_point time;
  };

  /// The latest last.
  std::vector<std::string> texts() const;

  mutable std::mutex mutex_;
  std::vector<Made> made_;
};

}  // namespace automata::edge
