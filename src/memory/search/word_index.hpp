#pragma once

#include "memory/memory_store.hpp"

namespace automata::memory {

/// How well a memory fits a query, by one measure.
struct Match {
  std::int64_t row = 0;
  Kind kind = Kind::turn;
  double score = 0;          ///< 0 for no match, and about 1 for the whole query.
  bool is_relevant = false;  ///< Good enough to be recalled unasked.
};

/// Keeps the `count` best, in order. A tie goes to the later row.
void keep_best(std::vector<Match>& matches, std::size_t count);

// Within a transaction.
void index_words(Database& database, const Record& memory);
void unindex_words(Database& database, std::int64_t row);

/// At most `limit` of the memories that may have this word, which is one of content_words().
std::vector<std::int64_t> rows_with_word(Database& database, std::string_view word, std::size_t limit);

/// The best first, by BM25. A word that no memory has counts as the beginning of one.
std::vector<Match> match_words(Database& database, std::vector<QueryTerm> terms, std::optional<Kind> kind,
                               std::size_t count, bool is_unasked);

}  // namespace automata::memory
