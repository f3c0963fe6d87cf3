#pragma once

#include <stop_token>
#include <vector>

#include "undo/copy_store.hpp"
#include "undo/scan.hpp"

namespace automata {

/// A file whose exact bytes are a blob of its repository needs no copy, since that repository's objects have
/// theirs. It gets one when a call changes it, so that undo does not depend on what git prunes later.
class GitHeldFiles {
 public:
  GitHeldFiles(const Workspace& workspace, KnownFiles& known, CopyStore& copies)
      : workspace_(workspace), known_(known), copies_(copies) {}

  /// Records those of the files that git holds, and takes them off the list.
  void find_among(std::vector<const FoundFile*>& files, const std::stop_token& stop);

  /// Copies the contents that these changes replaced. Call it while the record is still as before them.
  void copy_out(const std::vector<StateChange>& changes);

  /// The path has changed or is gone. If that is an object's, git may no longer hold what it did.
  void invalidate(const std::string& path);

 private:
  std::vector<std::string> intact_repositories() const;
  void rebuild_objects(const std::string& git_directory, const std::filesystem::path& target);

  const Workspace& workspace_;
  KnownFiles& known_;
  CopyStore& copies_;
  std::set<std::string> invalidated_;
};

/// Other bytes under a loose object's name can only be damage, so the record keeps the copy that it has.
bool damages_object(const std::string& path, const KnownFile* known, const KnownFile& now);

}  // namespace automata
