#include "undo/directory_editor.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <ranges>

#include "os/drafts.hpp"
#include "os/files.hpp"
#include "undo/build_output.hpp"

namespace automata {
namespace {

// What passes once the disk is put right must not be taken for something in the way, which undo gives up on.
bool unless_disk_fails(bool is_done, const std::string& path) {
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

}  // namespace

DirectoryEditor::DirectoryEditor(const Workspace& workspace, FileRecord& record,
                                 const std::vector<std::string>& paths)
    : workspace_(workspace), record_(record) {
  open_directories(paths);
  states_ = record_.look(paths);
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
  unless_disk_fails(parent.has_value(), path);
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
    return unless_disk_fails(parent->set_permissions(name, mode), path);

  if (state.is_absent() && name == kPythonCache) remove_bytecode(*parent, name);
  const bool in_the_way = now && state.kind != (is_directory ? Kind::directory : Kind::file);
  if (in_the_way && state.has_content() && !record_.copies().is_intact(state.digest)) return false;
  if (in_the_way && !unless_disk_fails(parent->remove(name), path)) return false;
  if (state.has_content()) return record_.copies().write(state, *parent, name);
  if (state.is_absent()) return true;
  if (!is_directory && !unless_disk_fails(parent->make_directory(name), path)) return false;
  final_modes_[path] = mode;
  return unless_disk_fails(parent->set_permissions(name, mode | S_IRWXU), path);
}

bool DirectoryEditor::move(const std::string& from, const std::string& to, const FileState& state) {
  const std::optional<OpenDirectory> source = parent_of(workspace_, from);
  const std::optional<OpenDirectory> target = source ? make_parent_of(to) : std::nullopt;
  const std::string name = name_in(to);
  if (!target) return false;
  if (target->status(name) && is_directory_at(*target, name) != state.is_directory()) target->remove(name);
  if (!unless_disk_fails(source->move(name_in(from), *target, name), to)) return false;
  target->set_permissions(name, static_cast<mode_t>(state.permissions));
  return true;
}

}  // namespace automata
