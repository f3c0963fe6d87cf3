#include "memory/search/search.hpp"

#include <array>
#include <map>

namespace automata::memory {
namespace {

using MatchesByRow = std::map<std::int64_t, Match>;

void add_match(MatchesByRow& all, const Match& match) {
  Match& sum = all.try_emplace(match.row, Match{match.row, match.kind}).first->second;
  sum.score += match.score;
  sum.is_relevant = sum.is_relevant || match.is_relevant;
}

std::vector<Match> best_of(const MatchesByRow& all, std::size_t count) {
  std::vector<Match> matches;
  matches.reserve(all.size());
  for (const auto& [row, match] : all) matches.push_back(match);
  keep_best(matches, count);
  return matches;
}

// An answer seldom repeats the words of its question, so a turn lends part of its score to those around it.
void lend_to_neighbours(Database& database, const Match& turn, MatchesByRow& all) {
  constexpr std::array kShares = {0.4, 0.3};
  const std::string in_conversation =
      "SELECT row FROM memories WHERE kind = 'turn' AND conversation = "
      "(SELECT conversation FROM memories WHERE row = ?1) AND ";
  for (const bool is_after : {true, false}) {
    Rows rows = database.query(
        in_conversation + (is_after ? "row > ?1 ORDER BY row" : "row < ?1 ORDER BY row DESC"), turn.row);
    for (std::size_t step = 0; step < kShares.size() && rows.next(); ++step) {
      const bool is_reply = is_after && step == 0;  // Without it, a question is not worth bringing up.
      add_match(all, {rows.integer(0), Kind::turn, turn.score * kShares[step], turn.is_relevant && is_reply});
    }
  }
}

}  // namespace

std::vector<Memory> search(Store& store, const Query& query, const Vector& meaning) {
  constexpr std::size_t kCandidates = 500;
  constexpr std::size_t kLenders = 100;
  constexpr double kStandingAlone = 0.7;  // What a fact or a summary gets, for having no neighbours.
  Database& database = store.database();
  const std::size_t depth = std::max(query.limit, kCandidates);
  MatchesByRow all;
  for (const Match& match : match_words(database, query_terms(query.text), query.kind, depth))
    add_match(all, match);
  if (!meaning.empty()) {
    for (const Match& match : match_vectors(database, meaning, query.kind, depth)) add_match(all, match);
  }
  for (const Match& match : best_of(all, kLenders)) {
    if (match.kind == Kind::turn) {
      lend_to_neighbours(database, match, all);
    } else {
      all[match.row].score += match.score * kStandingAlone;
    }
  }
  if (query.only_relevant) std::erase_if(all, [](const auto& item) { return !item.second.is_relevant; });
  std::vector<Memory> found;
  for (const Match& match : best_of(all, query.limit)) {
    if (std::optional<Memory> memory = store.at(match.row)) found.push_back(*std::move(memory));
  }
  return found;
}

}  // namespace automata::memory
