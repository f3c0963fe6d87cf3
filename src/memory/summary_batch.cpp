#include "memory/summary_batch.hpp"

#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "memory/schema.hpp"

namespace automata::memory {
namespace {

// A long turn mostly has its point at the start or at the end.
std::string transcript_line(const Memory& turn, std::size_t bytes) {
  const std::string text =
      turn.text.size() <= bytes
          ? turn.text
          : fmt::format("{} … {}", utf8_head(turn.text, bytes * 2 / 3), utf8_tail(turn.text, bytes / 3));
  return replace_all(turn.speaker.empty() ? text : turn.speaker + ": " + text, "\n", " ") + "\n";
}

// By its kana, which Chinese lacks, and which an English text with a Japanese name in it has few of.
bool is_japanese(std::string_view text) {
  const std::size_t characters = count_characters(text);
  std::size_t kana = 0;
  while (!text.empty()) {
    const CodePoint next = first_code_point(text);
    if (next.value >= 0x3041 && next.value <= 0x30FF) ++kana;
    text.remove_prefix(next.size);
  }
  return kana * 10 >= characters;
}

std::int64_t first_without_summary(Store& store, const std::string& conversation,
                                   const std::set<std::int64_t>& passed) {
  Rows rows = store.database().query(
      "SELECT row FROM memories WHERE kind = 'turn' AND summary = 0 AND ? IN ('', conversation) ORDER BY row",
      conversation);
  while (rows.next()) {
    if (!passed.contains(rows.integer(0))) return rows.integer(0);
  }
  return 0;
}

}  // namespace

SummaryBatch next_batch(Store& store, const std::string& conversation, int most_tokens,
                        const std::set<std::int64_t>& passed) {
  constexpr std::int64_t kLongPause = std::int64_t{6} * 3600 * 1000;  // A summary has one date.
  const std::optional<Memory> first = store.at(first_without_summary(store, conversation, passed));
  SummaryBatch batch;
  if (!first) return batch;
  const std::size_t turn_bytes = std::min(most_tokens, 1500);
  for (Memory& turn :
       store.select("INDEXED BY turns_by_conversation WHERE kind = 'turn' AND conversation = ? AND "
                    "row >= ? AND summary = 0 ORDER BY row LIMIT 60",
                    first->conversation, first->row)) {
    const std::string line = transcript_line(turn, turn_bytes);
    most_tokens -= estimate_tokens(line);
    if (!batch.turns.empty() &&
        (most_tokens < 0 || std::abs(turn.time - batch.turns.back().time) > kLongPause))
      break;
    batch.transcript += line;
    batch.turns.push_back(std::move(turn));
  }
  return batch;
}

Request summary_request(const SummaryBatch& batch, const std::string& zone) {
  const std::string language = is_japanese(batch.transcript) ? "_ja" : "";
  const std::string question =
      prompt("memory.summary_question" + language, fmt::arg("transcript", batch.transcript),
             fmt::arg("date", time_text("%a %Y-%m-%d", batch.turns.back().time, zone)));
  return {.system = prompt("memory.summary_system" + language),
          .messages = {{.text = question}},
          .allow_calls = false,
          .max_tokens = language.empty() ? 256 : 400};
}

bool is_current(Store& store, const SummaryBatch& batch) {
  return std::ranges::all_of(batch.turns, [&](const Memory& turn) {
    return number_from(store.database(), "SELECT 1 FROM memories WHERE row = ? AND summary = 0 AND text = ?",
                       turn.row, turn.text) != 0;
  });
}

bool store_summary(Store& store, const SummaryBatch& batch, std::string_view text) {
  Database& database = store.database();
  bool is_stored = false;
  database.transaction([&] {
    is_stored = is_current(store, batch);
    if (!is_stored) return;
    const Memory summary =
        store.insert({.kind = Kind::summary,
                      .text = std::string(utf8_head(text, kMostTextBytes)),
                      .time = batch.turns.back().time,
                      .conversation = batch.turns.front().conversation,
                      .turn = batch.turns.front().turn,
                      .source = std::ranges::max(batch.turns, {}, &Memory::source).source});
    for (const Memory& turn : batch.turns)
      database.execute("UPDATE memories SET summary = ? WHERE row = ?", summary.row, turn.row);
  });
  return is_stored;
}

}  // namespace automata::memory
