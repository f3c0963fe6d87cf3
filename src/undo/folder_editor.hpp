#pragma once

#include <map>

#include "undo/file_record.hpp"

namespace automata {

/// Tells what stands at the paths that an undo may change, and changes it. Folders that their owner may not
/// write are opened for as long as it lives.
class FolderEditor {
 public:
  FolderEditor(const Workspace& workspace, FileRecord& record, const std::vector<std::string>& paths);
  ~FolderEditor();
  FolderEditor(const FolderEditor&) = delete;
  FolderEditor& operator=(const FolderEditor&) = delete;

  // As it was when the editor was made.
  FileState state_at(const std::string& path) const;
  bool is(const std::string& path, const FileState& state) const;

  /// Whether that is the content or the opaque folder which stands there now.
  bool holds(const std::string& path, const std::string& digest) const;

  // These return false if a copy is missing or something is in the way. They throw Error if the disk is full
  // or read-only.
  bool restore(const std::string& path, const FileState& state);
  bool move(const std::string& from, const std::string& to, const FileState& state);

 private:
  void open_folders(const std::vector<std::string>& paths);
  std::optional<OpenFolder> make_parent_of(const std::string& path) const;

  const Workspace& workspace_;
  FileRecord& record_;
  std::map<std::string, FileState> states_;
  std::map<std::string, mode_t> final_modes_;  ///< Of folders, which get them once their files are in place.
};

}  // namespace automata
