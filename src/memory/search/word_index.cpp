#include "memory/search/word_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "memory/search/word_tables.hpp"

// FTS5 finds the memories that hold a term, and we do the ranking. Its own bm25() reads a row for each match,
// which is too slow for a common word, and gives no weight to a word that half of a small store holds.
namespace automata::memory {
namespace {

/// A rowid of the index, which holds all that ranking needs. Read downwards, facts come first, and then the
/// latest turns.
struct WordKey {
  static constexpr int kRowShift = 10;
  static constexpr int kKindShift = 56;
  static constexpr std::int64_t kMaxLength = (1 << kRowShift) - 1;

  static std::int64_t first_of(Kind kind) { return static_cast<std::int64_t>(kind) << kKindShift; }
  static std::int64_t last_of(Kind kind) { return first_of(kind) + (std::int64_t{1} << kKindShift) - 1; }

  Kind kind() const { return static_cast<Kind>(value >> kKindShift); }
  std::int64_t row() const { return (value - first_of(kind())) >> kRowShift; }
  std::int64_t length() const { return value & kMaxLength; }

  std::int64_t value = 0;
};

/// Reads the keys of the memories that match an FTS5 expression, downwards, from all the tables.
class KeyReader {
 public:
  KeyReader(Database& database, std::optional<Kind> kind) : database_(database) {
    if (kind != Kind::turn) {
      parts_.push_back({query_of({}), WordKey::first_of(kind.value_or(Kind::summary)),
                        WordKey::last_of(kind.value_or(Kind::fact))});
    }
    if (kind.value_or(Kind::turn) != Kind::turn) return;
    for (const WordTable table : word_tables(database))
      parts_.push_back({query_of(table), WordKey::first_of(Kind::turn), WordKey::last_of(Kind::turn)});
  }

  /// For as long as `take` returns true.
  void read(const std::string& expression, const std::function<bool(WordKey)>& take) const {
    for (const Part& part : parts_) {
      for (Rows rows = database_.query(part.query, expression, part.first_key, part.last_key); rows.next();) {
        if (!take({rows.integer(0)})) return;
      }
    }
  }

 private:
  struct Part {
    std::string query;
    std::int64_t first_key = 0;
    std::int64_t last_key = 0;
  };

  static std::string query_of(WordTable table) {
    return fmt::format(
        "SELECT rowid FROM {0} WHERE {0} MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC",
        table.name());
  }

  Database& database_;
  std::vector<Part> parts_;
};

struct Posting {
  std::int64_t key = 0;
  double weight = 0;
};

class Ranking {
 public:
  /// `depth` is how many matches are wanted.
  Ranking(Database& database, std::optional<Kind> kind, std::int64_t depth)
      : keys_(database, kind), depth_(depth) {
    Rows totals =
        database.query("SELECT indexed_memories, indexed_terms, (SELECT max(row) FROM memories) FROM state");
    totals.next();
    memories_ = std::max(1.0, static_cast<double>(totals.integer(0)));
    mean_length_ = std::max(1.0, static_cast<double>(totals.integer(1)) / memories_);
    last_row_ = totals.integer(2);
  }

  /// Returns how many of its `limit` postings it read.
  std::int64_t add(const QueryTerm& term, std::int64_t limit, std::size_t min_prefix) {
    const std::ptrdiff_t before = std::ssize(postings_);
    // A term has only letters, digits and symbols, so it cannot end its quotes.
    bool is_whole = read(fmt::format("\"{}\"", term.text), limit);
    const bool is_prefix = std::ssize(postings_) == before && term.is_word && term.text.size() >= min_prefix;
    if (is_prefix) is_whole = read(fmt::format("\"{}\"*", term.text), limit);
    const std::int64_t found = std::ssize(postings_) - before;

    auto frequency = static_cast<double>(found);
    if (!is_whole) {  // The older memories are assumed to have it as often as those that were read.
      const std::int64_t rows_read = std::max(last_row_ - WordKey{postings_.back().key}.row(), found);
      frequency = std::clamp(frequency * static_cast<double>(last_row_) / static_cast<double>(rows_read), 1.0,
                             memories_);
    }
    const double weight = term.weight * idf(frequency);
    if (found > 0 || !term.may_be_grammar) query_weight_ += weight;
    const auto added = postings_.begin() + before;
    std::for_each(added, postings_.end(),
                  [&](Posting& one) { one.weight = is_prefix ? weight / 2 : weight; });
    std::inplace_merge(postings_.begin(), added, postings_.end(),
                       [](const Posting& left, const Posting& right) { return left.key > right.key; });
    return found;
  }

  std::vector<Match> matches() const {
    std::vector<Match> found;
    for (auto next = postings_.begin(); next != postings_.end();) {
      const WordKey key{next->key};
      double matched = 0;
      for (; next != postings_.end() && next->key == key.value; ++next) matched += next->weight;
      found.push_back(score(key, matched));
    }
    return found;
  }

 private:
  // Whether it read them all. A word that every fifth memory has weighs too little to be followed far back.
  bool read(const std::string& expression, std::int64_t limit) {
    constexpr std::int64_t kCommonShare = 5;
    std::int64_t count = 0;
    bool is_whole = true;
    keys_.read(expression, [&](WordKey key) {
      postings_.push_back({key.value});
      ++count;
      const bool is_common =
          count >= depth_ && key.kind() == Kind::turn && count * kCommonShare > last_row_ - key.row();
      return is_whole = count < limit && !is_common;
    });
    return is_whole;
  }

  // A few memories say little about which words are common, so they count as part of a larger store.
  double idf(double frequency) const {
    constexpr double kUnseenMemories = 100;
    return std::log((memories_ + kUnseenMemories + 1) / (std::max(frequency, 1.0) + 0.5));
  }

  Match score(WordKey key, double matched) const {
    constexpr double kSaturation = 1.2;  // BM25's k1 and b. A term counts once in a memory.
    constexpr double kLengthEffect = 0.75;
    constexpr double kMinMatchedWeight = 2.5;  // The weight of a word that one memory in twelve has.
    constexpr double kMaxQueryWeight = 40;  // About eight rare words: no memory holds half of a long message.
    const double length = static_cast<double>(key.length()) / mean_length_;
    const double brevity =
        (kSaturation + 1) / (1 + (kSaturation * (1 - kLengthEffect + (kLengthEffect * length))));
    const double discount = std::min(1.5 * brevity, 1.0);  // A very long text holds many words by chance.
    const double needed = std::min(query_weight_, kMaxQueryWeight) * (key.kind() == Kind::fact ? 0.3 : 0.5);
    return {key.row(), key.kind(), matched * brevity / query_weight_,
            matched >= kMinMatchedWeight && matched * discount >= needed};
  }

  KeyReader keys_;
  std::int64_t depth_;
  double memories_ = 1;
  double mean_length_ = 1;
  std::int64_t last_row_ = 0;
  double query_weight_ = 0;
  std::vector<Posting> postings_;
};

}  // namespace

void keep_best(std::vector<Match>& matches, std::size_t count) {
  const auto kept = matches.begin() + std::min<std::ptrdiff_t>(std::ssize(matches), count);
  std::partial_sort(matches.begin(), kept, matches.end(), [](const Match& left, const Match& right) {
    return std::tie(left.score, left.row) > std::tie(right.score, right.row);
  });
  matches.erase(kept, matches.end());
}

void index_words(Database& database, const Record& memory) {
  const bool has_name = memory.speaker != kUser && memory.speaker != kAssistant;
  const IndexTerms terms = index_terms(has_name ? memory.speaker + " " + memory.text : memory.text);
  const std::int64_t length = std::min<std::int64_t>(terms.count, WordKey::kMaxLength);
  const std::int64_t key = WordKey::first_of(memory.kind) + (memory.row << WordKey::kRowShift) + length;
  const WordTable table = word_table_of(database, memory.kind, memory.row);
  database.execute(fmt::format("INSERT INTO {} (rowid, terms) VALUES (?, ?)", table.name()), key, terms.text);
  database.execute("UPDATE memories SET word_key = ? WHERE row = ?", key, memory.row);
  database.execute(
      "UPDATE state SET indexed_memories = indexed_memories + 1, indexed_terms = indexed_terms + ? WHERE "
      "rowid = 1",
      length);
}

void unindex_words(Database& database, std::int64_t row) {
  const WordKey key{number_from(database, "SELECT word_key FROM memories WHERE row = ?", row)};
  const WordTable table = word_table_of(database, key.kind(), row);
  database.execute(fmt::format("DELETE FROM {} WHERE rowid = ?", table.name()), key.value);
  note_deleted_terms(database, table);
  database.execute(
      "UPDATE state SET indexed_memories = indexed_memories - 1, indexed_terms = indexed_terms - ? WHERE "
      "rowid = 1",
      key.length());
}

std::vector<std::int64_t> rows_with_word(Database& database, std::string_view word, std::size_t limit) {
  std::vector<std::int64_t> rows;
  KeyReader(database, std::nullopt).read(expression_for(word), [&](WordKey key) {
    rows.push_back(key.row());
    return rows.size() < limit;
  });
  return rows;
}

std::vector<Match> match_words(Database& database, std::vector<QueryTerm> terms, std::optional<Kind> kind,
                               std::size_t count, bool is_unasked) {
  constexpr std::int64_t kMaxPostingsPerTerm = 10'000;
  const std::size_t min_prefix = is_unasked ? 4 : 2;  // In a message, a short word is seldom half of one.
  // This bounds the time. Long terms go first: they tend to be rare, and so leave their share to the others.
  std::int64_t postings_left = 20'000;
  std::ranges::stable_sort(terms, std::greater(), [](const QueryTerm& term) { return term.text.size(); });
  Ranking ranking(database, kind,
                  static_cast<std::int64_t>(std::min<std::size_t>(count, kMaxPostingsPerTerm)));
  std::int64_t terms_left = std::ssize(terms);
  for (const QueryTerm& term : terms)
    postings_left -=
        ranking.add(term, std::min(postings_left / terms_left--, kMaxPostingsPerTerm), min_prefix);
  std::vector<Match> matches = ranking.matches();
  keep_best(matches, count);
  return matches;
}

}  // namespace automata::memory
