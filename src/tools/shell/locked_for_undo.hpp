#pragma once

#include "automata/tool.hpp"
#include "os/process/sandbox.hpp"
#include "undo/unsaved_files.hpp"

namespace automata {

/// Keeps one command from the files that undo cannot cover.
class LockedForUndo {
 public:
  /// If that sandbox cannot lock them, the person is asked now. Throws Error unless they say yes.
  LockedForUndo(UnsavedFiles& unsaved, SandboxMode mode, const std::stop_token& stop);

  void add_to(SandboxPolicy& policy) const;

  /// If the command ran into a lock, asks the person to lift it, and tells the model their answer.
  /// False if it did not.
  bool explain(const std::string& command, ToolResult& result, const std::stop_token& stop) const;

 private:
  UnsavedFiles& unsaved_;
  std::vector<std::string> locked_;
};

}  // namespace automata
