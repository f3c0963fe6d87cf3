#include "undo/known_files.hpp"

#include "store/store.hpp"

namespace automata {

std::int64_t KnownFiles::stored_version() {
  return number_in(store_.query("SELECT version FROM folders WHERE root = ?", root_));
}

bool KnownFiles::load(const std::string& root, const Scope& scope) {
  if (std::exchange(root_, root) != root || !dirty_.empty()) version_.reset();
  const std::int64_t version = stored_version();
  if (version_ == version) return false;
  version_.reset();
  files_.clear();
  dirty_.clear();
  const std::string select =
      "SELECT path, stamp, kind, permissions, digest, holder FROM known_files WHERE root = ?";
  const auto collect = [&](Rows rows) {
    while (rows.next())
      files_.emplace(rows.text(0), KnownFile{rows.text(1), read_file_state(rows, 2), rows.text(5)});
  };
  if (scope) {
    for (const std::string& path : *scope) collect(store_.query(select + " AND path = ?", root, path));
  } else {
    collect(store_.query(select, root));
    version_ = version;
  }
  return true;
}

const KnownFile* KnownFiles::find(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : &found->second;
}

void KnownFiles::set(const std::string& path, KnownFile file) {
  dirty_.insert(path);
  files_.insert_or_assign(path, std::move(file));
}

void KnownFiles::erase(const std::string& path) {
  dirty_.insert(path);
  files_.erase(path);
}

void KnownFiles::flush(const std::function<void()>& also) {
  std::optional<std::int64_t> version;
  store_.transaction([&] {
    also();
    for (const std::string& path : dirty_) {
      const KnownFile* file = find(path);
      if (file == nullptr) {
        store_.execute("DELETE FROM known_files WHERE root = ? AND path = ?", root_, path);
        continue;
      }
      store_.execute(
          "INSERT INTO known_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE"
          " SET stamp = ?3, kind = ?4, permissions = ?5, digest = ?6, holder = ?7",
          root_, path, file->stamp, static_cast<std::int64_t>(file->state.kind), file->state.permissions,
          file->state.digest, file->holder);
    }
    const bool was_current = version_ == stored_version();
    store_.execute("REPLACE INTO folders VALUES (?, random(), ?)", root_, store_time_now());
    if (was_current) version = stored_version();
  });
  version_ = version;
  dirty_.clear();
}

}  // namespace automata
