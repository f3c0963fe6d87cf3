// To read a whole store at each launch would take too long. So the query that meets damage leaves a marker
// beside the file, and from then on nobody writes to it.
#include "store/errors.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <fstream>

#include "automata/error.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

std::string file_of(sqlite3* connection) { return sqlite3_db_filename(connection, "main"); }
fs::path damage_marker(const std::string& file) { return file + "-damaged"; }

std::uintmax_t size_or_zero(const fs::path& file) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  return missing ? 0 : size;
}

bool is_marked(const std::string& file) {
  std::error_code ignored;
  return fs::exists(damage_marker(file), ignored);
}

bool has_moved(sqlite3* connection) {
  int moved = 0;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

[[noreturn]] void refuse_store(const std::string& file, std::string_view why) {
  throw Error(fmt::format("Cannot use the store {}: {}", file, why));
}

// A log that stayed behind would be applied to the backup.
[[noreturn]] void refuse_damaged(const std::string& file) {
  refuse_store(file, fmt::format("it is damaged, and is left as it is. Stop local-automata and move {}* "
                                 "aside. Then put a backup in its place, or start afresh.",
                                 fs::path(file).filename().string()));
}

[[noreturn]] void mark_and_refuse(const std::string& file) {
  const std::ofstream mark(damage_marker(file));
  refuse_damaged(file);
}

// SQLite has a dozen codes for a full or read-only disk, and one text for most of them, so we look ourselves.
[[noreturn]] void refuse_for_disk(const fs::path& file, int code) {
  constexpr std::uintmax_t kMinFreeBytes = 64 << 10;
  std::error_code unknown;
  if (code == SQLITE_FULL || fs::space(file.parent_path(), unknown).available < kMinFreeBytes)
    refuse_store(file, "the disk is full. Free some disk space, and try again.");
  const bool is_refused = code == SQLITE_READONLY || code == SQLITE_CANTOPEN || code == SQLITE_PERM;
  if (!is_refused)
    refuse_store(file, fmt::format("{}. Check the disk, and try again.", sqlite3_errstr(code)));
  refuse_store(file,
               "it or its directory is read-only, or closed to you. Make them writable, or set XDG_DATA_HOME "
               "(`memory.path` for the memory) to another place.");
}

/// Held only if no other connection has the file open, since each keeps a shared lock on it.
class ExclusiveLock {
 public:
  explicit ExclusiveLock(sqlite3* connection) {
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file_));
    const auto lock = [&](int level) { return file_->pMethods->xLock(file_, level) == SQLITE_OK; };
    is_held_ = lock(SQLITE_LOCK_SHARED) && lock(SQLITE_LOCK_RESERVED) && lock(SQLITE_LOCK_EXCLUSIVE);
  }
  ~ExclusiveLock() { file_->pMethods->xUnlock(file_, SQLITE_LOCK_NONE); }
  ExclusiveLock(const ExclusiveLock&) = delete;
  ExclusiveLock& operator=(const ExclusiveLock&) = delete;

  bool is_held() const { return is_held_; }

 private:
  sqlite3_file* file_ = nullptr;
  bool is_held_ = false;
};

// A log that nobody has open was left by a process that died, and is about to be read back.
void refuse_if_log_is_damaged(sqlite3* connection, const std::string& log) {
  const ExclusiveLock lock(connection);
  if (!lock.is_held() || size_or_zero(log) == 0) return;
  if (const std::optional<std::int64_t> at = find_damage_in_log(log)) {
    refuse_store(
        file_of(connection),
        fmt::format("the log of its latest changes is damaged, and is left as it is. To go on without "
                    "the changes past the damage, keep a copy, and in that directory run: truncate -s {} {}",
                    *at, fs::path(log).filename().string()));
  }
}

bool passes_integrity_check(sqlite3* connection) {
  const auto objects = [](void* /*nothing*/, int /*columns*/, char** row, char** /*names*/) {
    return std::string_view(*row) == "ok" ? 0 : 1;
  };
  const int code = sqlite3_exec(connection, "PRAGMA integrity_check(1)", objects, nullptr, nullptr);
  if (code != SQLITE_OK && code != SQLITE_ABORT) throw_store_error(connection);
  return code == SQLITE_OK;
}

}  // namespace

void check_integrity(Database& store) {
  Rows verdict = store.query("PRAGMA quick_check(1)");
  if (verdict.next() && verdict.text(0) == "ok") return;
  Rows main = store.query("PRAGMA database_list");
  main.next();
  mark_and_refuse(main.text(2));
}

void throw_store_error(sqlite3* connection) { throw_store_error(connection, sqlite3_errcode(connection)); }

void throw_store_error(sqlite3* connection, int code) {
  const std::string file = file_of(connection);
  code &= 0xFF;  // The rest of an extended code only adds detail.
  if (has_moved(connection))
    refuse_store(file, "it was moved or deleted while in use. Start local-automata again.");
  if (code == SQLITE_CORRUPT) mark_and_refuse(file);
  if (code == SQLITE_NOTADB || sqlite3_extended_errcode(connection) == SQLITE_CONSTRAINT_COMMITHOOK)
    refuse_damaged(file);
  if (code == SQLITE_BUSY)
    refuse_store(file, "another process has held it for a minute. Try again when that has finished.");
  if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_READONLY || code == SQLITE_CANTOPEN)
    refuse_for_disk(file, code);
  refuse_store(file,
               fmt::format("{}. `local-automata doctor` checks it for damage.", sqlite3_errmsg(connection)));
}

void throw_unopened(const fs::path& file) { refuse_for_disk(file, SQLITE_CANTOPEN); }

void refuse_if_damaged(sqlite3* connection) {
  constexpr int kMinPage = 512;
  const std::string file = file_of(connection);
  const std::string log = file + "-wal";
  // SQLite would fill the rest of a page with zeros, and would delete the log of an empty file.
  const bool has_log = size_or_zero(log) > 0;
  const std::uintmax_t size = size_or_zero(file);
  if (has_log ? size < kMinPage : size % kMinPage != 0) refuse_damaged(file);
  if (has_log) refuse_if_log_is_damaged(connection, log);
  if (!is_marked(file)) return;
  if (!passes_integrity_check(connection)) refuse_damaged(file);
  std::error_code ignored;
  fs::remove(damage_marker(file), ignored);  // It is another file by now.
}

bool may_be_written(sqlite3* connection) { return !is_marked(file_of(connection)) && !has_moved(connection); }

}  // namespace automata
