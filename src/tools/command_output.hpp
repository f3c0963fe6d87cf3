#pragma once

#include <string>
#include <string_view>

#include "automata/tool.hpp"

namespace automata {

/// Streams a command's output to the person, and keeps its start and its end for the model.
class CommandOutput {
 public:
  explicit CommandOutput(const ToolContext& context) : context_(context) {}

  /// False once the command has written so much that it should be stopped.
  bool add(std::string_view piece);

  std::string for_model() const;

 private:
  const ToolContext& context_;
  std::string head_;
  std::string tail_;
  std::string unshown_;  ///< A character that the last piece cut short.
  std::size_t total_ = 0;
  bool binary_ = false;
};

}  // namespace automata
