#pragma once

#include <set>
#include <vector>

#include "undo/git/objects.hpp"
#include "undo/git/refs.hpp"

namespace automata {

/// Tells which of a turn's changes to refs have reached a remote, by its remote-tracking branches.
class Pushes {
 public:
  /// `tables` are the refs before and after each of the turn's changes, in order.
  Pushes(const OpenDirectory& git_directory, const GitObjects& objects, const std::vector<RefTable>& tables,
         const RefTable& now);

  /// Whether taking the ref from `after` back to `before` would drop a commit that was pushed, or hide a
  /// push.
  bool has_pushed(const std::string& name, const std::string& before, const std::string& after) const;

 private:
  bool was_set_by_push(const std::string& name, const std::string& value) const;

  const OpenDirectory& git_directory_;
  const GitObjects& objects_;
  std::set<std::string> published_;  ///< What remotes had without any push by the turn or since.
  std::set<std::string> published_now_;
  std::set<std::string> local_;  ///< The other refs before the turn.
};

/// The ids that a reflog's entries led to.
std::set<std::string> ids_in_reflog(std::string_view log, std::string_view with_message = "");

}  // namespace automata
