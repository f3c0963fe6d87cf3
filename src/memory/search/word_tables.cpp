#include "memory/search/word_tables.hpp"

#include <fmt/format.h>

namespace automata::memory {
namespace {

std::vector<WordTable> tables_in(Rows rows) {
  std::vector<WordTable> tables;
  while (rows.next()) tables.push_back({rows.integer(0)});
  return tables;
}

}  // namespace

std::string WordTable::name() const { return first_row == 0 ? "words" : fmt::format("words_{}", first_row); }

std::vector<WordTable> word_tables(Database& database) {
  return tables_in(database.query("SELECT first_row FROM word_tables ORDER BY first_row DESC"));
}

WordTable word_table_of(Database& database, Kind kind, std::int64_t row) {
  if (kind != Kind::turn) return {};
  return {number_in(database.query("SELECT max(first_row) FROM word_tables WHERE first_row <= ?", row))};
}

void extend_word_tables(Database& database, const Record& memory) {
  constexpr std::int64_t kRowsPerTable = 65'536;  // Fewer would slow a search, which asks each table.
  if (memory.kind != Kind::turn ||
      memory.row < word_table_of(database, memory.kind, memory.row).first_row + kRowsPerTable)
    return;
  database.execute(fmt::format(
      "CREATE VIRTUAL TABLE {} USING fts5 (terms, tokenize = 'porter ascii', detail = none, columnsize = 0)",
      WordTable{memory.row}.name()));
  database.execute("INSERT INTO word_tables (first_row) VALUES (?)", memory.row);
}

void note_deleted_terms(Database& database, WordTable table) {
  database.execute("UPDATE word_tables SET has_deleted_terms = 1 WHERE first_row = ?", table.first_row);
}

void merge_word_tables(Database& database) {
  for (const WordTable table :
       tables_in(database.query("SELECT first_row FROM word_tables WHERE has_deleted_terms"))) {
    database.transaction([&] {
      database.execute(fmt::format("INSERT INTO {0} ({0}) VALUES ('optimize')", table.name()));
      database.execute("UPDATE word_tables SET has_deleted_terms = 0 WHERE first_row = ?", table.first_row);
    });
  }
}

}  // namespace automata::memory
