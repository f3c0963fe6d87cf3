#include "memory/forget/suspects.hpp"

#include <algorithm>

#include "memory/search/word_index.hpp"

namespace automata::memory {
namespace {

void add_conversations(std::set<std::string>& ids, Rows rows) {
  while (rows.next()) ids.insert(rows.text(0));
}

Words rarest_first(Database& database, Words words) {
  constexpr std::size_t kCommon = 2000;
  std::map<std::string, std::size_t> counts;
  for (const std::string& word : words) counts[word] = rows_with_word(database, word, kCommon).size();
  std::ranges::stable_sort(words, {}, [&](const std::string& word) { return counts.at(word); });
  return words;
}

}  // namespace

std::set<std::string> conversations_without_refs(Store& store) {
  std::set<std::string> ids;
  add_conversations(
      ids, store.database().query(
               "SELECT DISTINCT conversation FROM memories WHERE kind = 'turn' AND refs = '' AND turn != 0"));
  return ids;
}

Suspects::Suspects(Store& store, const Erasure& erasure)
    : store_(store), erasure_(erasure), conversations_(conversations_without_refs(store)) {
  Database& database = store.database();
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
      add_conversations(conversations_,
                        store_.database().query("SELECT conversation FROM contacts WHERE memory = ?", id));
  }
  return conversations_;
}

}  // namespace automata::memory
