#include "memory/forget/suspects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "memory/search/word_index.hpp"

namespace automata::memory {
namespace {

Words rarest_first(Database& database, Words words) {
  constexpr std::size_t kCommon = 2000;
  std::map<std::string, std::size_t> counts;
  for (const std::string& word : words) counts[word] = rows_with_word(database, word, kCommon).size();
  std::ranges::stable_sort(words, {}, [&](const std::string& word) { return counts.at(word); });
  return words;
}

}  // namespace

Suspects::Suspects(Store& store, const Erasure& erasure) : store_(store), erasure_(erasure) {
  Database& database = store.database();
  add_conversations(database.query(fmt::format("SELECT conversation FROM memories WHERE {}", kWithoutRefs)));
  std::set<std::string> words;
  for (const Erasure::Trace& trace : erasure.traces) {
    if (!trace.counts_anywhere) continue;
    const Words needed = trace.statement.needed_of(rarest_first(database, trace.statement.words()));
    words.insert(needed.begin(), needed.end());
  }
  std::set<std::int64_t> rows;
  for (const Record& memory : erasure.erased) rows.insert(memory.row);
  for (const std::string& word : words) {
    for (const std::int64_t row : rows_with_word(database, word, SIZE_MAX)) rows.insert(row);
  }
  for (const std::int64_t row : rows) {
    std::optional<Record> memory = store.at(row);
    if (memory && memory->kind == Kind::turn) conversations_.insert(memory->conversation);
    if (memory && memory->kind == Kind::summary) summaries_.push_back(*std::move(memory));
  }
}

const std::set<std::string>& Suspects::conversations() {
  for (const auto& [id, carrier] : erasure_.carriers) {
    if (followed_carriers_.insert(id).second)
      add_conversations(store_.database().query("SELECT conversation FROM contacts WHERE memory = ?", id));
  }
  return conversations_;
}

void Suspects::add_conversations(Rows rows) {
  while (rows.next()) conversations_.insert(rows.text(0));
}

}  // namespace automata::memory
