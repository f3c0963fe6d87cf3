#include "undo/undo_plan.hpp"

#include <sys/stat.h>

namespace automata {
namespace {

// Only a file is replaced in one step. A link or a directory is removed first, and a directory gets its mode
// last.
bool is_half_reverted(const Net<FileState>& net, const FileState& now) {
  const auto& [before, after, unused] = net;
  if (after.digest == kUnknownDigest) return false;
  if (now.is_absent()) return before.kind != after.kind || before.kind == FileState::Kind::link;
  if (!now.is_directory()) return false;
  if (!after.is_directory()) return before.is_directory();
  return now.permissions == (after.permissions | S_IRWXU) ||
         (before.is_directory() && now.permissions == (before.permissions | S_IRWXU));
}

}  // namespace

Standing standing_of(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory) {
  const bool is_replaced = net.before.is_opaque() && !directory.holds(path, net.before.digest);
  if (directory.is(path, net.before) && !is_replaced) return Standing::reverted_already;
  return directory.is(path, net.after) || is_half_reverted(net, directory.state_at(path))
             ? Standing::as_left
             : Standing::changed_since;
}

void plan_path(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory,
               UndoPlan& plan) {
  if (net.before == net.after) return;
  const Standing standing = standing_of(path, net, directory);
  if (standing == Standing::reverted_already) return;
  FileState now = directory.state_at(path);
  // So that the steps which move a file, or an opaque directory, can be paired.
  if ((net.after.is_opaque() || is_unsaved(net.after.digest)) && directory.holds(path, net.after.digest))
    now.digest = net.after.digest;
  (standing == Standing::as_left ? plan.steps : plan.left).push_back({path, net.before, now});
}

}  // namespace automata
