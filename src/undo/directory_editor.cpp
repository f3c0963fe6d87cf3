#include "undo/directory_editor.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <ranges>

#include "os/files.hpp"
#include "os/open_directory.hpp"
#include "undo/build_output.hpp"

namespace automata {
namespace {

// Undo gives up on a path that is blocked. A disk error must throw instead, so that it can be tried again.
bool throw_on_disk_error(bool is_done, const std::string& path) {
  if (!is_done && (errno == ENOSPC || errno == EDQUOT || errno == EROFS || errno == EIO))
    throw_system_error("Cannot put back " + path);
  return is_done;
}

bool is_directory_at(const OpenDirectory& parent, const std::string& name) {
  const std::optional<FileStatus> status = parent.status(name);
  return status && status->kind == FileStatus::Kind::directory;
}

void remove_bytecode(const OpenDirectory& parent, const std::string& name) {
  const std::optional<OpenDirectory> cache = parent.enter(name);
  for (const std::string& file : cache ? cache->names() : std::vector<std::string>()) {
    if (file.ends_with(".pyc")) cache->remove(file);
  }
}

// Only a file is replaced atomically. A link or directory is removed first, and a directory's mode set last.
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

DirectoryEditor::DirectoryEditor(const Workspace& workspace, FileRecord& record,
                                 const std::vector<std::string>& paths)
    : workspace_(workspace), record_(record) {
  open_directories(paths);
  states_ = record_.current_states(paths);
  for (const auto& [path, mode] : final_modes_) {
    if (const auto state = states_.find(path); state != states_.end()) state->second.permissions = mode;
  }
}

DirectoryEditor::~DirectoryEditor() {
  try {
    // From the inside out, and the top last.
    const auto top = final_modes_.extract(".");
    for (const auto& [path, mode] : std::views::reverse(final_modes_)) {
      const std::optional<OpenDirectory> parent = parent_of(workspace_, path);
      const std::string name = name_in(path);
      if (parent && is_directory_at(*parent, name)) parent->set_permissions(name, mode);
    }
    if (top) OpenDirectory(workspace_.root()).set_permissions(top.mapped());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The working directory itself is gone.
  }
}

void DirectoryEditor::open_directories(const std::vector<std::string>& paths) {
  std::set<std::string> directories;
  for (const fs::path path : paths) {
    for (fs::path above = path; !above.empty() && directories.insert(above).second;)
      above = above.parent_path();
  }
  const auto open = [&](const std::string& path) {
    const std::optional<OpenDirectory> parent = parent_of(workspace_, path);
    const std::string name = name_in(path);
    const std::optional<FileStatus> status = parent ? parent->status(name) : std::nullopt;
    if (!status || status->kind != FileStatus::Kind::directory) return;
    if ((status->permissions & S_IRWXU) != S_IRWXU &&
        parent->set_permissions(name, status->permissions | S_IRWXU))
      final_modes_[path] = status->permissions;
    // A kill in the middle of a write leaves one.
    if (const std::optional<OpenDirectory> directory = parent->enter(name)) {
      for (const std::string& inside : directory->names()) sweep_if_draft(*directory, inside);
    }
  };
  open(".");
  for (const std::string& path : directories) open(path);
}

FileState DirectoryEditor::state_at(const std::string& path) const {
  const auto found = states_.find(path);
  return found == states_.end() ? FileState() : found->second;
}

bool DirectoryEditor::is(const std::string& path, const FileState& state) const {
  const FileState now = state_at(path);
  if (now.kind != state.kind || now.permissions != state.permissions || state.digest == kUnknownDigest)
    return false;
  return !now.has_content() || now.digest == state.digest || holds(path, state.digest);
}

bool DirectoryEditor::holds(const std::string& path, const std::string& digest) const {
  const std::optional<OpenDirectory> parent = parent_of(workspace_, path);
  return parent && has_digest(*parent, name_in(path), digest);
}

std::optional<OpenDirectory> DirectoryEditor::make_parent_of(const std::string& path) const {
  std::optional<OpenDirectory> parent = parent_of(workspace_, path, /*make=*/true);
  throw_on_disk_error(parent.has_value(), path);
  return parent;
}

bool DirectoryEditor::restore(const std::string& path, const FileState& state) {
  using Kind = FileState::Kind;
  const std::string name = name_in(path);
  const auto mode = static_cast<mode_t>(state.permissions);
  const std::optional<OpenDirectory> parent =
      state.is_absent() ? parent_of(workspace_, path) : make_parent_of(path);
  if (!parent) return state.is_absent();
  const std::optional<FileStatus> now = parent->status(name);
  const bool is_directory = now && now->kind == FileStatus::Kind::directory;
  const FileState seen = state_at(path);
  if (now && state.kind == Kind::file && seen.kind == Kind::file && seen.digest == state.digest)
    return throw_on_disk_error(parent->set_permissions(name, mode), path);

  if (state.is_absent() && name == kPythonCache) remove_bytecode(*parent, name);
  const bool in_the_way = now && state.kind != (is_directory ? Kind::directory : Kind::file);
  if (in_the_way && state.has_content() && !record_.copies().is_intact(state.digest)) return false;
  if (in_the_way && !throw_on_disk_error(parent->remove(name), path)) return false;
  if (state.has_content()) return record_.copies().write(state, *parent, name);
  if (state.is_absent()) return true;
  if (!is_directory && !throw_on_disk_error(parent->make_directory(name), path)) return false;
  final_modes_[path] = mode;
  return throw_on_disk_error(parent->set_permissions(name, mode | S_IRWXU), path);
}

bool DirectoryEditor::move(const std::string& from, const std::string& to, const FileState& state) {
  const std::optional<OpenDirectory> source = parent_of(workspace_, from);
  const std::optional<OpenDirectory> target = source ? make_parent_of(to) : std::nullopt;
  const std::string name = name_in(to);
  if (!target) return false;
  if (target->status(name) && is_directory_at(*target, name) != state.is_directory()) target->remove(name);
  if (!throw_on_disk_error(source->move(name_in(from), *target, name), to)) return false;
  target->set_permissions(name, static_cast<mode_t>(state.permissions));
  return true;
}

PathStatus path_status(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory) {
  const bool is_replaced = net.before.is_opaque() && !directory.holds(path, net.before.digest);
  if (directory.is(path, net.before) && !is_replaced) return PathStatus::reverted_already;
  return directory.is(path, net.after) || is_half_reverted(net, directory.state_at(path))
             ? PathStatus::as_left
             : PathStatus::changed_since;
}

void plan_path(const std::string& path, const Net<FileState>& net, const DirectoryEditor& directory,
               UndoPlan& plan) {
  if (net.before == net.after) return;
  const PathStatus status = path_status(path, net, directory);
  if (status == PathStatus::reverted_already) return;
  FileState now = directory.state_at(path);
  // So that the steps which move a file, or an opaque directory, can be paired.
  if ((net.after.is_opaque() || is_unsaved(net.after.digest)) && directory.holds(path, net.after.digest))
    now.digest = net.after.digest;
  (status == PathStatus::as_left ? plan.steps : plan.left).push_back({path, net.before, now});
}

}  // namespace automata
