#pragma once

#include "undo/git/objects.hpp"
#include "undo/undo_plan.hpp"

namespace automata {

/// Takes back what a turn did to an index. It goes by entries, since every `git status` rewrites the bytes.
class IndexUndo {
 public:
  /// `changes` are those of the index file, in order. There is at least one.
  IndexUndo(const std::vector<StateChange>& changes, std::string bytes_now, const DirectoryEditor& directory,
            CopyStore& copies, const GitObjects& objects);

  /// Whether the turn has changed any entry that is not back already.
  bool has_work() const { return has_work_; }
  /// Whether someone else has changed one of those since.
  bool is_partial() const { return is_partial_; }
  /// Whether every entry is still as the turn left it.
  bool is_as_left() const { return is_as_left_; }

  std::set<std::string> needed_objects() const;

  /// Empty if nothing is to be written.
  std::optional<FileState> wanted_state();

 private:
  std::optional<IndexEntries> entries_of(const FileState& state);
  void compare_entries(const std::vector<StateChange>& changes, const IndexEntries& now);

  CopyStore& copies_;
  const GitObjects& objects_;
  std::string bytes_now_;
  FileState now_;
  FileState first_;
  IndexEntries wanted_;
  bool has_work_ = false;
  bool is_partial_ = false;
  bool is_as_left_ = false;
  bool returns_to_first_ = false;  ///< Then the first file itself is put back, with all its flags and caches.
};

}  // namespace automata
