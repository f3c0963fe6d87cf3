#include "workspace/file_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "base/digest.hpp"
#include "os/drafts.hpp"
#include "os/files.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

using Listing = std::map<std::string, FileStatus>;

struct KnownFile {
  std::string stamp;
  FileState state;
};
using KnownFiles = std::map<std::string, KnownFile>;

std::string stamp_of(const FileStatus& status) {
  if (status.kind == FileStatus::Kind::folder) return fmt::format("folder {:o}", status.permissions);
  return fmt::format("{:x} {:x} {:x} {:x}", status.size, status.inode, status.modified_ns, status.changed_ns);
}

// A file can change again within the same tick of the disk's clock, so a fresh stamp proves nothing.
bool stamp_is_settled(const FileStatus& status) {
  return status.kind == FileStatus::Kind::folder || store_time_now() - status.changed_ns / 1'000'000 > 2000;
}

void list_below(const OpenFolder& folder, const std::string& prefix, const Protection& protection,
                Listing& listing) {
  constexpr std::size_t kMaxPathBytes = 1024;
  const bool in_git = is_inside_git(prefix);
  const bool holds_history = in_git && folder.status("HEAD");
  for (const std::string& name : folder.names()) {
    if (sweep_if_draft(folder, name)) continue;
    const std::string path = prefix + name;
    const auto status = folder.status(name);
    if (!status || status->kind == FileStatus::Kind::special || protection.is_secret(path)) continue;
    if (status->kind != FileStatus::Kind::folder) {
      if (!in_git || protection.is_locked(path)) listing.emplace(path, *status);
      continue;
    }
    if (holds_history && (name == "objects" || name == "refs" || name == "logs" || name == "lfs")) continue;
    if (is_generated_folder(name) || path.size() > kMaxPathBytes) continue;
    if (!is_inside_git(path)) listing.emplace(path, *status);
    if (const auto inner = folder.enter(name)) list_below(*inner, path + "/", protection, listing);
  }
}

// What passes once the disk is put right must not be taken for something in the way, which undo gives up on.
bool unless_disk_fails(bool is_done, const fs::path& path) {
  if (!is_done && (errno == ENOSPC || errno == EDQUOT || errno == EROFS || errno == EIO))
    throw_system_error("Cannot put back " + path.string());
  return is_done;
}

Listing list_paths(const FileRecord& record, const std::vector<std::string>& paths) {
  Listing listing;
  for (const std::string& path : paths) {
    const auto parent = record.parent_of(path);
    const auto status = parent ? parent->status(fs::path(path).filename()) : std::nullopt;
    if (status && status->kind != FileStatus::Kind::special) listing.emplace(path, *status);
  }
  return listing;
}

KnownFiles read_known(Database& store, const std::string& root,
                      const std::optional<std::vector<std::string>>& paths) {
  const std::string select = "SELECT path, stamp, kind, permissions, digest FROM known_files WHERE root = ?";
  KnownFiles known;
  const auto collect = [&](Rows rows) {
    while (rows.next()) known.emplace(rows.text(0), KnownFile{rows.text(1), read_file_state(rows, 2)});
  };
  if (paths) {
    for (const std::string& path : *paths) collect(store.query(select + " AND path = ?", root, path));
  } else {
    collect(store.query(select, root));
  }
  return known;
}

// Small files first: they are the sources, and the large ones mostly what was built from them.
std::vector<const Listing::value_type*> touched_files(const Listing& listing, const KnownFiles& known) {
  std::vector<const Listing::value_type*> touched;
  for (const auto& entry : listing) {
    const auto old = known.find(entry.first);
    if (old == known.end() || old->second.stamp != stamp_of(entry.second)) touched.push_back(&entry);
  }
  std::ranges::stable_sort(touched, {}, [](const auto* entry) { return entry->second.size; });
  return touched;
}

}  // namespace

FileState read_file_state(const Rows& rows, int first_column) {
  return {static_cast<FileState::Kind>(rows.integer(first_column)), rows.integer(first_column + 1),
          rows.text(first_column + 2)};
}

std::vector<StateChange> FileRecord::refresh(const std::optional<std::vector<std::string>>& paths,
                                             Copies copies) {
  const std::string root = workspace_.root();
  Listing listing = paths ? list_paths(*this, *paths) : Listing();
  if (!paths) list_below(OpenFolder(root), "", workspace_.protection(), listing);
  KnownFiles known = read_known(store_, root, paths);

  std::vector<StateChange> changes;
  for (const auto& [path, file] : known) {
    // Only the full listing leaves out generated folders, where a file tool may have written.
    const auto generated = [](const fs::path& name) { return is_generated_folder(name.native()); };
    if (listing.contains(path) || (!paths && std::ranges::any_of(fs::path(path), generated))) continue;
    store_.execute("DELETE FROM known_files WHERE root = ? AND path = ?", root, path);
    changes.push_back({path, file.state, {}});
  }

  std::int64_t budget = std::int64_t{256} << 20;
  for (const auto* entry : touched_files(listing, known)) {
    const auto& [path, status] = *entry;
    const std::int64_t budget_before = budget;
    const FileState state = save(path, status, copies, budget);
    const bool read_again = budget != budget_before && (copies != Copies::now || !stamp_is_settled(status));
    store_.execute("REPLACE INTO known_files VALUES (?, ?, ?, ?, ?, ?)", root, path,
                   read_again ? "" : stamp_of(status), static_cast<std::int64_t>(state.kind),
                   state.permissions, state.digest);
    if (state != known[path].state) changes.push_back({path, known[path].state, state});
  }
  std::ranges::sort(changes, {}, &StateChange::path);
  return changes;
}

FileState FileRecord::save(const std::string& path, const FileStatus& status, Copies copies,
                           std::int64_t& budget) {
  if (status.kind == FileStatus::Kind::folder) return {FileState::Kind::folder, status.permissions};
  const bool is_link = status.kind == FileStatus::Kind::link;
  FileState state{is_link ? FileState::Kind::link : FileState::Kind::file, is_link ? 0 : status.permissions,
                  fmt::format("unsaved {:x} {:x} {:x}", status.size, status.inode, status.modified_ns)};
  const auto parent = status.size <= std::min(kMaxSavedFile, budget) ? parent_of(path) : std::nullopt;
  const std::string name = fs::path(path).filename();
  const Fd file = parent && !is_link ? parent->open_file(name) : Fd();
  if (!parent || (!is_link && !file)) return state;

  const std::string bytes = is_link ? parent->link_target(name) : read_up_to(file.get(), kMaxSavedFile);
  budget -= std::ssize(bytes) + 1;
  state.digest = sha256(bytes);
  if (copies == Copies::now || is_inside_git(path))  // A new .git/config is judged by its content.
    store_.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", state.digest, Blob{bytes});
  return state;
}

void drop_content_if_unused(Database& store, const std::string& digest) {
  if (digest.empty()) return;
  store.execute(
      "DELETE FROM contents WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM known_files WHERE digest = ?1)"
      " AND NOT EXISTS (SELECT 1 FROM file_changes WHERE old_digest = ?1)",
      digest);
}

void FileRecord::drop_unused(const std::vector<StateChange>& changes) {
  for (const StateChange& change : changes) drop_content_if_unused(store_, change.before.digest);
}

FileState FileRecord::state_of(const std::string& path) {
  Rows rows = store_.query("SELECT kind, permissions, digest FROM known_files WHERE root = ? AND path = ?",
                           workspace_.root().string(), path);
  return rows.next() ? read_file_state(rows, 0) : FileState();
}

std::optional<std::string> FileRecord::content(const FileState& state) {
  Rows rows = store_.query("SELECT bytes FROM contents WHERE digest = ?", state.digest);
  if (!rows.next()) return std::nullopt;
  std::string bytes = rows.text(0);
  // SQLite does not notice damage within a value.
  return sha256(bytes) == state.digest ? std::optional(std::move(bytes)) : std::nullopt;
}

bool FileRecord::restore(const std::string& path, const FileState& state) {
  using Kind = FileState::Kind;
  const std::string name = fs::path(path).filename();
  const auto parent = parent_of(path, /*make=*/state.kind != Kind::absent);
  if (!parent) return state.kind == Kind::absent;
  const auto bytes = content(state);
  if (!bytes && (state.kind == Kind::file || state.kind == Kind::link)) return false;

  const auto now = parent->status(name);
  const bool is_folder = now && now->kind == FileStatus::Kind::folder;
  const bool in_the_way = now && state.kind != (is_folder ? Kind::folder : Kind::file);
  if (in_the_way && !unless_disk_fails(parent->remove(name), path)) return false;
  if (state.kind == Kind::folder) {
    unless_disk_fails(parent->make_folder(name), path);
    const auto folder = parent->enter(name);
    return folder && unless_disk_fails(folder->set_permissions(static_cast<mode_t>(state.permissions)), path);
  }
  if (state.kind == Kind::link) return unless_disk_fails(parent->make_link(name, *bytes), path);
  if (state.kind == Kind::file) parent->write(name, *bytes, static_cast<mode_t>(state.permissions));
  return true;
}

std::optional<OpenFolder> FileRecord::parent_of(const fs::path& path, bool make) const {
  std::optional<OpenFolder> folder(std::in_place, workspace_.root());
  for (const fs::path& name : path.parent_path()) {
    if (make) unless_disk_fails(folder->make_folder(name), path);
    folder = folder->enter(name);
    if (!folder) break;
  }
  return folder;
}

}  // namespace automata
