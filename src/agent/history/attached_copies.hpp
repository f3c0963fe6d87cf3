#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "agent/history/entry.hpp"
#include "automata/attachment.hpp"
#include "media/source.hpp"
#include "undo/journal.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// The copies of attachments that are due in the working directory. A request names them before a new
/// conversation has its directory, so they wait here until it does. None ever replaces a file.
class AttachedCopies {
 public:
  /// The path at which tools reach this very file already; empty if they do not.
  static std::string existing_path(const Workspace& workspace, const SourceFile& file);

  /// Returns the path that it will have: its own name, or that with a number. A file there that has the same
  /// content is used as it is.
  std::string add(const Workspace& workspace, SourceFile file);

  /// With a `journal`, undoing the turn removes them.
  void write(const Workspace& workspace, Journal* journal, std::int64_t turn);

  std::size_t size() const { return due_.size(); }
  void keep_first(std::size_t count) { due_.resize(count); }

  // For a turn that is undone and asked again: the first before the undo, and the second after it.
  void keep_again(const Workspace& workspace, const std::vector<entry::Attached>& attached);
  void drop_present(const Workspace& workspace);

 private:
  struct Copy {
    std::string path;
    std::string bytes;
  };
  std::vector<Copy> due_;
};

/// So that undo can return them. Makes attachments again of what a prompt holds, and of the copies in the
/// working directory.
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
