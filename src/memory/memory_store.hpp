#pragma once

#include "memory/record.hpp"
#include "store/database.hpp"

namespace automata::memory {

/// Migrates the file to the current format. A new file is readable only by its owner.
Database open_memory_file(const std::filesystem::path& file);

/// The first column of the first row; 0 if there is none.
template <class... Values>
std::int64_t number_from(Database& database, const std::string& sql, const Values&... values) {
  return number_in(database.query(sql, values...));
}

struct Change {
  std::optional<std::string> text;
  std::optional<bool> pinned;
  Taint source = Taint::none;  ///< Of the new text. A memory keeps its least trusted source.
};

/// One connection to a memory file, for one thread at a time. Nothing is cached, and each change is one
/// transaction on one entry, so any number of processes can share the file.
class Store {
 public:
  /// If `path` names a .json list, imports that once.
  explicit Store(const Settings& settings);

  Database& database() { return database_; }
  /// As the settings give it.
  const std::filesystem::path& path() const { return path_; }

  /// Throws NotFound.
  Record get(std::string_view id);
  std::optional<Record> at(std::int64_t row);
  /// The pinned, and then the latest.
  std::vector<Record> list(std::optional<Kind> kind, std::size_t limit, std::size_t offset = 0);
  /// The oldest first.
  std::vector<Record> pinned();
  std::vector<MemoryVersion> earlier_versions(const Record& memory);
  std::optional<Record> summary_of(const Record& turn);

  /// `clauses` follow "SELECT ... FROM memories".
  template <class... Values>
  std::vector<Record> select(std::string_view clauses, const Values&... values) {
    return read(database_.query(std::string(kSelect).append(clauses), values...));
  }

  /// Returns the existing fact if one has this text.
  Record add_fact(std::string_view text, Taint source, bool pinned = false);
  Record change(std::string_view id, const Change& change);

  /// Rids the files of all traces of removed text.
  void scrub();

  // Within a transaction.
  /// Gives it a row, and an id if it has none.
  Record insert(Record memory);
  /// With its versions, its vector, and a summary that was made from it.
  void remove(const Record& memory);
  /// Changes its text, and keeps no earlier version.
  void overwrite(const Record& memory, const std::string& text);
  /// Gives the memory of that id this text, time, source and pin. If there is none, it becomes a fact.
  void restore(const Record& wanted);
  /// Indexes the `refs` that a turn of that conversation has been given.
  void note_contacts(const std::string& conversation, std::string_view refs);
  bool can_pin(std::size_t bytes);
  bool has_id(std::string_view id);

 private:
  static constexpr std::string_view kSelect =
      "SELECT row, id, kind, text, time, speaker, conversation, turn, source, pinned, refs FROM memories ";
  static std::vector<Record> read(Rows rows);
  Record apply(Record memory, const Change& change);
  void remove_summary_of(const Record& turn);

  std::filesystem::path path_;
  Database database_;
};

}  // namespace automata::memory
