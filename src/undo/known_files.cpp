#include "undo/known_files.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

constexpr std::string_view kGitHolder = "git ";

}  // namespace

std::string git_holder(const GitBlob& blob) {
  return fmt::format(FMT_COMPILE("{}{} {}"), kGitHolder, blob.id.text(), blob.git_directory);
}

std::optional<GitBlob> blob_of(std::string_view holder) {
  if (!consume(holder, kGitHolder) || holder.size() <= sizeof(BlobId)) return std::nullopt;
  return GitBlob{BlobId(holder), holder.substr(sizeof(BlobId) + 1)};
}

std::string settled_stamp(const FileStatus& status) {
  return fmt::format(FMT_COMPILE("{:x} {:x} {:x} {:x}"), status.size, status.inode, status.modified_ns,
                     status.changed_ns);
}

std::int64_t KnownFiles::stored_version() {
  return number_in(store_.query("SELECT version FROM folders WHERE root = ?", root_));
}

bool KnownFiles::load(const std::string& root, const Scope& scope) {
  if (std::exchange(root_, root) != root || unflushed() > 0) version_.reset();
  const std::int64_t version = stored_version();
  if (version_ == version) return false;
  version_.reset();
  files_.clear();
  held_.clear();
  dirty_.clear();
  dirty_held_.clear();
  const std::string select =
      "SELECT path, stamp, kind, permissions, digest, holder FROM known_files WHERE root = ?";
  const std::string select_held = "SELECT prefix, git_directory, files FROM held_files WHERE root = ?";
  // While this is open, both tables are read as of one moment.
  Rows snapshot = store_.query("SELECT 1 FROM content_total");
  snapshot.next();
  if (scope) {
    std::set<std::string> prefixes;
    for (const std::string& path : *scope) prefixes.insert(prefix_of(path));
    for (const std::string& prefix : prefixes)
      read_held(store_.query(select_held + " AND prefix = ?", root, prefix));
    for (const std::string& path : *scope) read_files(store_.query(select + " AND path = ?", root, path));
  } else {
    read_held(store_.query(select_held, root));
    read_files(store_.query(select, root));
    version_ = version;
  }
  return true;
}

void KnownFiles::read_held(Rows rows) {
  while (rows.next())
    held_.emplace(rows.text(0), HeldDirectory{rows.text(1), decode_held_files(rows.text(2))});
}

// Two agents in one directory can leave a file in both tables. Its own row is then the one that counts.
void KnownFiles::read_files(Rows rows) {
  while (rows.next()) {
    std::string path = rows.text(0);
    if (HeldFile* held = find_held(path)) held->form = HeldFile::Form::replaced;
    files_.emplace(std::move(path), KnownFile{rows.text(1), read_file_state(rows, 2), rows.text(5)});
  }
}

const KnownFile* KnownFiles::find(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : &found->second;
}

HeldFile* KnownFiles::find_held(const std::string& path) {
  const auto directory = held_.empty() ? held_.end() : held_.find(prefix_of(path));
  if (directory == held_.end()) return nullptr;
  return directory->second.find(std::string_view(path).substr(directory->first.size()));
}

void KnownFiles::expand(const std::string& path) {
  HeldFile* file = find_held(path);
  if (file == nullptr || file->form != HeldFile::Form::compact) return;
  file->form = HeldFile::Form::expanded;
  FileState state{FileState::Kind::file, file->status.permissions, blob_digest(file->id.text())};
  files_.emplace(path, KnownFile{settled_stamp(file->status), std::move(state),
                                 git_holder({file->id, held_.at(prefix_of(path)).git_directory})});
}

void KnownFiles::expand_directory(const std::string& prefix) {
  const auto directory = held_.find(prefix);
  if (directory == held_.end()) return;
  for (const HeldFile& file : directory->second.files) expand(prefix + file.name);
}

void KnownFiles::note_change(const std::string& path) {
  dirty_.insert(path);
  if (HeldFile* file = find_held(path)) {
    file->form = HeldFile::Form::replaced;
    dirty_held_.insert(prefix_of(path));
  }
}

void KnownFiles::set(const std::string& path, KnownFile file) {
  note_change(path);
  files_.insert_or_assign(path, std::move(file));
}

void KnownFiles::erase(const std::string& path) {
  note_change(path);
  files_.erase(path);
}

void KnownFiles::hold(const std::string& prefix, HeldDirectory added, bool are_new) {
  for (const HeldFile& file : added.files) {
    if (are_new) break;
    if (const std::string path = prefix + file.name; files_.contains(path)) erase(path);
  }
  HeldDirectory& directory = held_[prefix];
  for (HeldFile& file : directory.files) {
    if (file.form == HeldFile::Form::replaced || directory.git_directory == added.git_directory) continue;
    // A row names one git directory, so those of another get rows of their own.
    expand(prefix + file.name);
    note_change(prefix + file.name);
  }
  for (HeldFile& file : directory.files) {
    if (file.form != HeldFile::Form::replaced) added.files.push_back(std::move(file));
  }
  if (!std::ranges::is_sorted(added.files, {}, &HeldFile::name))
    std::ranges::sort(added.files, {}, &HeldFile::name);
  directory = std::move(added);
  dirty_held_.insert(prefix);
}

void KnownFiles::write_file(const std::string& path) {
  const KnownFile* file = find(path);
  if (file == nullptr)
    return store_.execute("DELETE FROM known_files WHERE root = ? AND path = ?", root_, path);
  store_.execute(
      "INSERT INTO known_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE"
      " SET stamp = ?3, kind = ?4, permissions = ?5, digest = ?6, holder = ?7",
      root_, path, file->stamp, static_cast<std::int64_t>(file->state.kind), file->state.permissions,
      file->state.digest, file->holder);
}

void KnownFiles::write_held(const std::string& prefix) {
  HeldDirectory& directory = held_[prefix];
  std::erase_if(directory.files, [](const HeldFile& file) { return file.form == HeldFile::Form::replaced; });
  if (directory.files.empty()) {
    held_.erase(prefix);
    store_.execute("DELETE FROM held_files WHERE root = ? AND prefix = ?", root_, prefix);
  } else {
    store_.execute("REPLACE INTO held_files VALUES (?, ?, ?, ?)", root_, prefix, directory.git_directory,
                   Blob{encode_held_files(directory.files)});
  }
}

void KnownFiles::flush(const std::function<void()>& also) {
  std::optional<std::int64_t> version;
  store_.transaction([&] {
    also();
    for (const std::string& path : dirty_) write_file(path);
    for (const std::string& prefix : dirty_held_) write_held(prefix);
    const bool was_current = version_ == stored_version();
    store_.execute("REPLACE INTO folders VALUES (?, random(), ?)", root_, store_time_now());
    if (was_current) version = stored_version();
  });
  version_ = version;
  dirty_.clear();
  dirty_held_.clear();
}

}  // namespace automata
