#pragma once

#include "automata/undo.hpp"
#include "undo/file_record.hpp"

namespace automata {

struct ReversalOptions {
  /// Gets what the reversal is about to change, before it does, so that this can be reversed in turn.
  std::function<void(const std::vector<StateChange>&)> note;
  /// For the versions that cannot be put in place because someone else has changed the file since.
  std::filesystem::path set_aside;
};

/// Takes the changes back, as far as nobody else has changed the same since. Nothing is overwritten or
/// removed that has no copy. One that is cut short can be repeated.
UndoReport reverse_changes(const std::vector<StateChange>& changes, const Workspace& workspace,
                           FileRecord& record, const ReversalOptions& options);

/// Directories come and go with their files, and what is in .git is told as refs, so both are passed over.
void report_change(const StateChange& change, std::vector<FileChange>& list);

}  // namespace automata
