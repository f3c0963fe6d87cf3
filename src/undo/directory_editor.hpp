#pragma once

#include <map>

#include "undo/file_record.hpp"

namespace automata {

/// Tells what stands at the paths that an undo may change, and changes it. Directories that their owner may
/// not write are opened for as long as it lives.
class DirectoryEditor {
 public:
  DirectoryEditor(const Workspace& workspace, FileRecord& record, const std::vector<std::string>& paths);
  ~DirectoryEditor();
  DirectoryEditor(const DirectoryEditor&) = delete;
  DirectoryEditor& operator=(const DirectoryEditor&) = delete;

  // As it was when the editor was made.
  FileState state_at(const std::string& path) const;
  bool is(const std::string& path, const FileState& state) const;

  /// Whether that is the content or the opaque directory which stands there now.
  bool holds(const std::string& path, const std::string& digest) const;

  // These return false if a copy is missing or something is in the way. They throw Error if the disk is full
  // or read-only.
  bool restore(const std::string& path, const FileState& state);
  bool move(const std::string& from, const std::string& to, const FileState& state);

 private:
  void open_directories(const std::vector<std::string>& paths);
  std::optional<OpenDirectory> make_parent_of(const std::string& path) const;

  const Workspace& workspace_;
  FileRecord& record_;
  std::map<std::string, FileState> states_;
  std::map<std::string, mode_t>
      final_modes_;  ///< Of directories, which get them once their files are in place.
};

}  // namespace automata
