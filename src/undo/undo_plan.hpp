#pragma once

#include <vector>

#include "undo/directory_editor.hpp"
#include "undo/turn_changes.hpp"

namespace automata {

/// What an undo will do to the files. In each change, `before` is what is wanted and `after` what is there.
struct UndoPlan {
  std::vector<StateChange> steps;
  std::vector<StateChange> left;    ///< Someone else has changed them since.
  std::vector<StateChange> aside;   ///< Left too, but told in other words.
  std::vector<StateChange> tables;  ///< Of refs, which RepositoryUndo writes.
};

enum class Standing { reverted_already, as_left, changed_since };

Standing standing_of(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory);

/// Adds the path to the steps, or to what is left.
void plan_path(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory,
               UndoPlan& plan);

}  // namespace automata
