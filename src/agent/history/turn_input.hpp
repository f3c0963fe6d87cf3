#pragma once

#include <span>
#include <string>
#include <vector>

#include "agent/history/entry.hpp"
#include "automata/attachment.hpp"
#include "workspace/workspace.hpp"

// What the person put into a turn, so that taking the turn back can return it.
namespace automata {

/// The messages that steered it.
std::vector<std::string> corrections_in(std::span<const Entry> turn);

/// Makes attachments again of what a prompt holds, and of the copies in the working directory.
class AttachmentRecovery {
 public:
  explicit AttachmentRecovery(const entry::Prompt& asked);

  /// Each copy that is there now replaces what was found before.
  void read_copies(const Workspace& workspace);

  /// Without those of which nothing is left, such as a camera's frames.
  std::vector<Attachment> take() &&;

 private:
  struct File {
    std::string name;
    std::string path;
    Attachment found;
  };
  std::vector<File> files_;
};

}  // namespace automata
