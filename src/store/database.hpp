#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace automata {

struct Blob {
  std::string_view bytes;
};

/// The rows of one query. Only one Rows of the same SQL may live at a time.
class Rows {
 public:
  bool next();
  std::string text(int column) const;
  std::int64_t integer(int column) const;

 private:
  friend class Database;
  explicit Rows(sqlite3_stmt* statement);
  void bind(int index, std::string_view value);
  void bind(int index, std::int64_t value);
  void bind(int index, Blob value);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// The first column of the first row; 0 if there is none.
inline std::int64_t number_in(Rows rows) { return rows.next() ? rows.integer(0) : 0; }

/// One connection, for one thread at a time. Every failure is an Error that names the file.
class Database {
 public:
  /// Brings the file up to date: migration N takes it from version N to N + 1.
  Database(const std::filesystem::path& file, std::span<const std::string_view> migrations);

  template <class... Values>
  Rows query(const std::string& sql, const Values&... values) {
    Rows rows(prepare(sql));
    [[maybe_unused]] int index = 0;
    (rows.bind(++index, values), ...);
    return rows;
  }

  template <class... Values>
  void execute(const std::string& sql, const Values&... values) {
    query(sql, values...).next();
  }

  bool is_in_transaction() const;

  /// All of `work`, or none of it if it throws. Within another transaction, it is a part of that one.
  template <class Work>
  void transaction(const Work& work) {
    if (is_in_transaction()) return static_cast<void>(work());
    execute("BEGIN IMMEDIATE");
    try {
      work();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  /// Empties the log, and overwrites all that the file has left of deleted rows. `record` then runs in the
  /// same transaction, and must change a row. False, with nothing done, if another program goes on reading
  /// the file.
  bool wipe_unused_space(const std::function<void()>& record);

 private:
  sqlite3_stmt* prepare(const std::string& sql);
  void roll_back();
  void use_write_ahead_log();

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace automata
