#include <algorithm>

#include "undo/directory_editor.hpp"
#include "undo/reversal.hpp"

namespace automata {
namespace {

// "/config" for "lib/.git/config".
std::string_view after_git(std::string_view path) { return path.substr(up_to_git(path).size()); }

// A repository may be made, moved or removed as a whole.
bool is_allowed_in_git(const StateChange& change, const std::vector<StateChange>& changes,
                       const Workspace& workspace) {
  const std::string& path = change.path;
  if (change.after.is_absent()) return !OpenDirectory(workspace.root()).descend(up_to_git(path));
  if (!change.before.is_absent()) return false;
  const auto has_moved_here = [&](const StateChange& other) {
    return other.after.is_absent() && other.before == change.after && is_inside_git(other.path) &&
           after_git(other.path) == after_git(path) && is_allowed_in_git(other, changes, workspace);
  };
  if (!after_git(path).empty() && std::ranges::any_of(changes, has_moved_here)) return true;
  if (!path.ends_with(".git/config")) return false;
  constexpr std::size_t kMaxConfigBytes = std::size_t{1} << 20;
  const auto config = read_below(OpenDirectory(workspace.root()), path, kMaxConfigBytes);
  return config && config->size() < kMaxConfigBytes && is_plain_git_config(*config);
}

// The user may have made this change while the command ran, so it is kept, under a harmless name.
void move_aside(const StateChange& change, const Workspace& workspace) {
  const std::optional<OpenDirectory> parent = parent_of(workspace, change.path);
  if (!parent || (change.after.is_directory() && change.before.is_directory())) return;
  const std::string name = name_in(change.path);
  std::string aside = name + (is_inside_git(change.path) ? ".blocked.sample" : ".blocked");
  while (parent->status(aside)) aside.insert(name.size(), "~");
  parent->rename(name, aside);
}

}  // namespace

std::vector<std::string> put_back_locked(const std::vector<StateChange>& changes, const Workspace& workspace,
                                         FileRecord& record) {
  const Protection& protection = workspace.protection();
  std::vector<const StateChange*> locked;
  std::vector<std::string> paths;
  for (const StateChange& change : changes) {
    if (change.path.ends_with('/')) continue;
    const bool is_directory =
        change.after.is_directory() || (change.after.is_absent() && change.before.is_directory());
    const bool diverts = change.after.has_content() && protection.leads_to_locked(change.path);
    if (!diverts && !protection.is_locked(change.path, is_directory)) continue;
    if (is_inside_git(change.path) && is_allowed_in_git(change, changes, workspace)) continue;
    locked.push_back(&change);
    paths.push_back(change.path);
  }
  if (locked.empty()) return paths;
  DirectoryEditor directory(workspace, record, paths);
  for (const StateChange* change : locked) {
    move_aside(*change, workspace);
    directory.restore(change->path, change->before);
  }
  return paths;
}

}  // namespace automata
