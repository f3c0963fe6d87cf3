#include "undo/undo_plan.hpp"

#include <sys/stat.h>

namespace automata {
namespace {

// Only a file is replaced in one step. A link or a folder is removed first, and a folder gets its mode last.
bool is_half_reverted(const Net<FileState>& net, const FileState& now) {
  const auto& [before, after, unused] = net;
  if (after.digest == kUnknownDigest) return false;
  if (now.is_absent()) return before.kind != after.kind || before.kind == FileState::Kind::link;
  if (!now.is_folder()) return false;
  if (!after.is_folder()) return before.is_folder();
  return now.permissions == (after.permissions | S_IRWXU) ||
         (before.is_folder() && now.permissions == (before.permissions | S_IRWXU));
}

}  // namespace

Standing standing_of(const std::string& path, const Net<FileState>& net, const FolderEditor& folder) {
  const bool is_replaced = net.before.is_opaque() && !folder.holds(path, net.before.digest);
  if (folder.is(path, net.before) && !is_replaced) return Standing::reverted_already;
  return folder.is(path, net.after) || is_half_reverted(net, folder.state_at(path)) ? Standing::as_left
                                                                                    : Standing::changed_since;
}

void plan_path(const std::string& path, const Net<FileState>& net, const FolderEditor& folder,
               UndoPlan& plan) {
  if (net.before == net.after) return;
  const Standing standing = standing_of(path, net, folder);
  if (standing == Standing::reverted_already) return;
  FileState now = folder.state_at(path);
  // So that the steps which move a file, or an opaque folder, can be paired.
  if ((net.after.is_opaque() || is_unsaved(net.after.digest)) && folder.holds(path, net.after.digest))
    now.digest = net.after.digest;
  (standing == Standing::as_left ? plan.steps : plan.left).push_back({path, net.before, now});
}

}  // namespace automata
