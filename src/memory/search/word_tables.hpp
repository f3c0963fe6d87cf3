#pragma once

#include "memory/record.hpp"
#include "store/database.hpp"

// FTS5 keeps a deleted term until its whole table is merged, which takes time in proportion to that table. So
// the word index is several: `words` has the facts, the summaries and the first turns, and each later run of
// turns has a table of its own.
namespace automata::memory {

struct WordTable {
  std::int64_t first_row = 0;  ///< Of its turns.

  std::string name() const;
};

/// The latest first, and so `words` last.
std::vector<WordTable> word_tables(Database& database);

// Within a transaction.
WordTable word_table_of(Database& database, Kind kind, std::int64_t row);
/// Begins a new table if the last is full. `memory` must be the latest.
void extend_word_tables(Database& database, const Record& memory);
void note_deleted_terms(Database& database, WordTable table);

/// Rids the tables of their deleted terms.
void merge_word_tables(Database& database);

}  // namespace automata::memory
