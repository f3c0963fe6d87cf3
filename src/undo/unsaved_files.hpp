#pragma once

#include <optional>
#include <stop_token>

#include "automata/events.hpp"
#include "undo/file_record.hpp"

namespace automata {

/// The files that undo cannot cover during the running call. None changes without the user's approval.
class UnsavedFiles {
 public:
  UnsavedFiles(Database& store, const Workspace& workspace, Approver approve)
      : store_(store), workspace_(workspace), approve_(std::move(approve)) {}

  /// Leaves out what the user has waived.
  void set(Unsaved unsaved);

  /// The files and directories that a sandbox must make read-only. Where the files are many, their
  /// directories stand for them. Empty if even those would be too many.
  std::optional<std::vector<std::string>> to_lock() const;

  /// For a call that cannot be kept from them. Asks once for the working directory, or for the one file that
  /// the call names. Throws Error, with a message for the model, unless the user approves.
  void require_waiver(bool is_for_directory, const std::stop_token& stop);

  /// After a command has failed on some of to_lock(). Asks, and returns what to tell the model.
  std::string ask_to_unlock(const std::vector<std::string>& paths, const std::stop_token& stop);

 private:
  bool is_waived(const std::string& path);
  bool ask(const std::vector<std::string>& shown, const std::vector<std::string>& waived,
           const std::stop_token& stop);

  Database& store_;
  const Workspace& workspace_;
  Approver approve_;
  Unsaved unsaved_;
};

}  // namespace automata
