#include "undo/copy_store.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/crypto.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/open_directory.hpp"

namespace automata {
namespace {

fs::path copies_directory() { return data_directory() / "copies"; }

// Undo compares a repository's refs and index with how a turn left them, so those are kept too.
constexpr auto kIsUnused =
    "NOT EXISTS (SELECT 1 FROM known_files WHERE digest = it.digest)"
    " AND NOT EXISTS (SELECT 1 FROM file_changes WHERE old_digest = it.digest)"
    " AND NOT EXISTS (SELECT 1 FROM file_changes WHERE new_digest = it.digest AND instr(path, '.git/'))"
    " AND NOT EXISTS (SELECT 1 FROM pruned_objects WHERE digest = it.digest)";

}  // namespace

OpenDirectory CopyStore::files() const { return OpenDirectory(private_directory(copies_directory())); }

bool CopyStore::has(const std::string& digest) {
  return pending_.contains(digest) ||
         store_.query("SELECT 1 FROM contents WHERE digest = ?", digest).next() || file_of(digest);
}

std::optional<fs::path> CopyStore::file_of(const std::string& digest) {
  if (!store_.query("SELECT 1 FROM content_files WHERE digest = ?", digest).next()) return std::nullopt;
  std::error_code ignored;
  fs::path file = copies_directory() / digest;
  return fs::exists(file, ignored) ? std::optional(std::move(file)) : std::nullopt;
}

void CopyStore::record_file(const std::string& digest, std::int64_t size, bool is_shared) {
  store_.execute("REPLACE INTO content_files VALUES (?, ?, ?)", digest, size, std::int64_t{is_shared});
}

void CopyStore::add(const std::string& digest, std::string bytes) {
  constexpr std::size_t kMaxPendingBytes = std::size_t{8} << 20;
  if (std::ssize(bytes) > kMaxRowBytes) {
    if (has(digest)) return;
    files().write(digest, bytes, 0600);
    record_file(digest, std::ssize(bytes), false);
    return;
  }
  pending_bytes_ += bytes.size();
  pending_.emplace(digest, std::move(bytes));
  if (pending_bytes_ > kMaxPendingBytes) store_.transaction([&] { flush(); });
}

std::string CopyStore::add(std::string bytes) {
  std::string digest = sha256(bytes);
  add(digest, std::move(bytes));
  return digest;
}

void CopyStore::flush() {
  pending_bytes_ = 0;
  for (const auto& [digest, bytes] : std::exchange(pending_, {}))
    store_.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", digest, Blob{bytes});
}

bool CopyStore::is_shared(const std::string& digest) {
  return number_in(store_.query("SELECT is_shared FROM content_files WHERE digest = ?", digest)) != 0;
}

bool CopyStore::has_disk_for(std::int64_t size) {
  return std::cmp_less_equal(size, fs::space(data_directory()).available / 2);
}

void CopyStore::add_copy(const std::string& digest, const Fd& file, std::int64_t size,
                         const std::stop_token& stop) {
  copy_file(file, files(), digest, {.stop = stop});
  record_file(digest, size, false);
}

bool CopyStore::add_reflink(const std::string& digest, const Fd& file, std::int64_t size) {
  has_reflinks_ = has_reflinks_ && copy_file(file, files(), digest, {.only_reflink = true});
  if (!has_reflinks_) return false;
  // The file may have been written to since it was identified.
  const bool is_right = sampled_time(digest) || has_digest(files(), digest, digest);
  if (is_right) {
    record_file(digest, size, true);
  } else {
    files().remove(digest);
  }
  return is_right;
}

bool CopyStore::add_hard_link(const std::string& digest, const OpenDirectory& directory,
                              const std::string& name, std::int64_t size) {
  const OpenDirectory target = files();
  target.remove(digest);
  if (!directory.hard_link(name, target, digest)) return false;
  record_file(digest, size, true);
  return true;
}

std::optional<std::string> CopyStore::read(const std::string& digest) {
  if (const auto found = pending_.find(digest); found != pending_.end()) return found->second;
  std::optional<std::string> bytes;
  if (Rows rows = store_.query("SELECT bytes FROM contents WHERE digest = ?", digest); rows.next()) {
    bytes = rows.text(0);
  } else if (const auto file = file_of(digest)) {
    bytes = read_file_head(*file, kMaxHashedBytes);
  }
  // Neither SQLite nor the disk notices damage within a value.
  return bytes && sha256(*bytes) == digest ? std::move(bytes) : std::nullopt;
}

bool CopyStore::is_intact(const std::string& digest) {
  const std::optional<std::int64_t> time = sampled_time(digest);
  if (!time) return read(digest).has_value();
  const std::optional<fs::path> file = file_of(digest);
  return file && digest == sampled_digest(open_for_reading(*file),
                                          static_cast<std::int64_t>(fs::file_size(*file)), *time);
}

bool CopyStore::write(const FileState& state, const OpenDirectory& directory, const std::string& name) {
  const auto permissions = static_cast<mode_t>(state.permissions);
  if (const std::optional<std::int64_t> time = sampled_time(state.digest)) {
    return is_intact(state.digest) &&
           copy_file(open_for_reading(*file_of(state.digest)), directory, name, {permissions, *time});
  }
  const std::optional<std::string> bytes = read(state.digest);
  if (!bytes) return false;
  if (state.kind != FileState::Kind::link) {
    directory.write(name, *bytes, permissions);
  } else if (!directory.make_link(name, *bytes)) {
    throw_system_error("Cannot write " + name);
  }
  return true;
}

std::int64_t CopyStore::size() {
  return number_in(store_.query(
      "SELECT (SELECT bytes FROM content_total) + coalesce(sum(size), 0) FROM content_files it"
      " WHERE NOT is_shared OR NOT EXISTS (SELECT 1 FROM known_files WHERE digest = it.digest)"));
}

bool CopyStore::has_much_to_drop() {
  return number_in(store_.query("SELECT count(*) > 100 OR count(size) > 0 FROM released_contents LEFT JOIN "
                                "content_files USING (digest)")) != 0;
}

void CopyStore::drop_released() {
  if (!store_.query("SELECT 1 FROM released_contents").next()) return;
  const std::string unused =
      fmt::format("digest IN (SELECT digest FROM released_contents it WHERE {})", kIsUnused);
  std::vector<std::string> dropped;
  store_.transaction([&] {
    store_.execute("DELETE FROM contents WHERE " + unused);
    for (Rows rows = store_.query("DELETE FROM content_files WHERE " + unused + " RETURNING digest");
         rows.next();)
      dropped.push_back(rows.text(0));
    store_.execute("DELETE FROM released_contents");
  });
  for (const std::string& digest : dropped) files().remove(digest);
}

void CopyStore::drop_all_unused() {
  store_.execute(
      "INSERT INTO released_contents SELECT digest FROM contents UNION ALL SELECT digest FROM content_files");
  drop_released();
  if (!fs::exists(copies_directory())) return;
  const OpenDirectory directory = files();
  for (const std::string& name : directory.names()) {
    if (!file_of(name)) directory.remove(name);
  }
}

}  // namespace automata
