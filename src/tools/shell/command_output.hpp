#pragma once

#include <string>
#include <string_view>

#include "automata/tool.hpp"
#include "workspace/secret_masker.hpp"

namespace automata {

/// Streams a command's output to the person, and keeps its start and its end for the model.
class CommandOutput {
 public:
  explicit CommandOutput(const ToolContext& context) : context_(context) {}

  /// False once the command has written so much that it should be stopped.
  bool add(std::string_view piece);

  /// A secret that a cut would split is masked here, and all others in the gate.
  std::string for_model(std::string_view command, SecretMasker& secrets) const;

 private:
  const ToolContext& context_;
  // Each with a margin beyond what is shown, in which a secret may go on. They may overlap.
  std::string head_;
  std::string tail_;
  std::string unshown_;  ///< A character that the last piece cut short.
  std::size_t total_ = 0;
  bool binary_ = false;
};

}  // namespace automata
