#include "store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "automata/error.hpp"
#include "os/clock.hpp"

namespace automata {
namespace {

constexpr Seconds kLockPatience{60};

std::string_view remedy_for(int code) {
  switch (code) {
    case SQLITE_FULL:
      return "Free some disk space.";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return "The file is left as it is: restore it from a backup, or move it aside to start afresh.";
    case SQLITE_BUSY:
      return "Another process holds it; try again when that has finished.";
    default:
      return "Check that its folder can be written, or set XDG_DATA_HOME to one that can.";
  }
}

[[noreturn]] void throw_store_error(sqlite3* connection) {
  const char* file = sqlite3_db_filename(connection, "main");
  throw Error(fmt::format("Cannot use the store {}: {}. {}", file == nullptr ? "" : file,
                          sqlite3_errmsg(connection), remedy_for(sqlite3_errcode(connection))));
}

// SQLite reads a null pointer as NULL, which an empty view may hold.
const char* never_null(std::string_view text) { return text.empty() ? "" : text.data(); }

}  // namespace

Rows::Rows(sqlite3_stmt* statement)
    : statement_(statement, [](sqlite3_stmt* used) {
        sqlite3_reset(used);
        return sqlite3_clear_bindings(used);
      }) {}

bool Rows::next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) throw_store_error(sqlite3_db_handle(statement_.get()));
  return code == SQLITE_ROW;
}

std::string Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return bytes == nullptr ? "" : std::string(bytes, sqlite3_column_bytes(statement_.get(), column));
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

void Rows::bind(int index, std::string_view value) {
  sqlite3_bind_text64(statement_.get(), index, never_null(value), value.size(), SQLITE_TRANSIENT,
                      SQLITE_UTF8);
}

void Rows::bind(int index, std::int64_t value) { sqlite3_bind_int64(statement_.get(), index, value); }

void Rows::bind(int index, Blob value) {
  sqlite3_bind_blob64(statement_.get(), index, never_null(value.bytes), value.bytes.size(), SQLITE_TRANSIENT);
}

Database::Database(const std::filesystem::path& file, std::span<const std::string_view> migrations)
    : connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open(file.c_str(), &opened);
  connection_.reset(opened);
  if (code != SQLITE_OK) {
    throw Error(fmt::format("Cannot open the store {}. {}", file.string(), remedy_for(code)));
  }
  sqlite3_busy_timeout(opened, static_cast<int>(kLockPatience.count() * 1000));
  if (version() > migrations.size()) {
    throw Error(fmt::format("The store {} was written by a newer local-automata. Upgrade to open it.",
                            file.string()));
  }
  use_write_ahead_log();
  if (version() == migrations.size()) return;
  transaction([&] {
    for (const std::string_view migration : migrations.subspan(version())) {
      if (sqlite3_exec(opened, std::string(migration).c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
        throw_store_error(opened);
      }
    }
    execute(fmt::format("PRAGMA user_version = {}", migrations.size()));
  });
}

// With the log, a commit survives our death without waiting for the disk.
void Database::use_write_ahead_log() {
  execute("PRAGMA synchronous = NORMAL");
  const Stopwatch waiting;
  // Two processes that both find a new file get SQLITE_BUSY here at once, whatever the busy timeout.
  while (sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr) !=
         SQLITE_OK) {
    if (sqlite3_errcode(connection_.get()) != SQLITE_BUSY || waiting.elapsed() > kLockPatience) {
      throw_store_error(connection_.get());
    }
    pause_for(Seconds(0.005), {});
  }
}

std::size_t Database::version() {
  Rows rows = query("PRAGMA user_version");
  rows.next();
  return rows.integer(0);
}

sqlite3_stmt* Database::prepare(const std::string& sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    throw_store_error(connection_.get());
  }
  statements_.try_emplace(sql, statement, sqlite3_finalize);
  return statement;
}

void Database::roll_back() { sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

}  // namespace automata
