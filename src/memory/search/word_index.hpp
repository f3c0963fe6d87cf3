#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "memory/record.hpp"
#include "memory/search/terms.hpp"
#include "store/database.hpp"

namespace automata::memory {

/// How well a memory fits a query, by one measure.
struct Match {
  std::int64_t row = 0;
  Kind kind = Kind::turn;
  double score = 0;          ///< 0 for no likeness, and about 1 for all that the query asks.
  bool is_relevant = false;  ///< Enough so to be brought up unasked.
};

/// Keeps the `count` best, in order, and of equals the later.
void keep_best(std::vector<Match>& matches, std::size_t count);

// Within a transaction.
void index_words(Database& database, const Memory& memory);
void unindex_words(Database& database, std::int64_t row);

/// The best first, by BM25.
std::vector<Match> match_words(Database& database, std::vector<QueryTerm> terms, std::optional<Kind> kind,
                               std::size_t count);

}  // namespace automata::memory
