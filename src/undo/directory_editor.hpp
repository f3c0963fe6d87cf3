#pragma once

#include <map>
#include <vector>

#include "undo/file_record.hpp"
#include "undo/turn_changes.hpp"

namespace automata {

/// Reads and changes the paths that an undo touches. Read-only directories are writable while it lives.
class DirectoryEditor {
 public:
  DirectoryEditor(const Workspace& workspace, FileRecord& record, const std::vector<std::string>& paths);
  ~DirectoryEditor();
  DirectoryEditor(const DirectoryEditor&) = delete;
  DirectoryEditor& operator=(const DirectoryEditor&) = delete;

  // As it was when the editor was made.
  FileState state_at(const std::string& path) const;
  bool is(const std::string& path, const FileState& state) const;

  /// Whether that is the content or the opaque directory which is there now.
  bool holds(const std::string& path, const std::string& digest) const;

  // False if a copy is missing or the path is blocked. These throw Error if the disk is full or read-only.
  bool restore(const std::string& path, const FileState& state);
  bool move(const std::string& from, const std::string& to, const FileState& state);

 private:
  void open_directories(const std::vector<std::string>& paths);
  std::optional<OpenDirectory> make_parent_of(const std::string& path) const;

  const Workspace& workspace_;
  FileRecord& record_;
  std::map<std::string, FileState> states_;
  std::map<std::string, mode_t> final_modes_;  ///< Set on directories once their files are in place.
};

/// What an undo will do to the files. In each change, `before` is what is wanted and `after` what is there.
struct UndoPlan {
  std::vector<StateChange> steps;
  std::vector<StateChange> left;    ///< Someone else has changed them since.
  std::vector<StateChange> aside;   ///< Also left, but reported differently.
  std::vector<StateChange> tables;  ///< Of refs, which RepositoryUndo writes.
};

enum class PathStatus { reverted_already, as_left, changed_since };

PathStatus path_status(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory);

/// Adds the path to the steps, or to what is left.
void plan_path(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory,
               UndoPlan& plan);

}  // namespace automata
