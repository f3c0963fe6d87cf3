#include "memory/search/vector_index.hpp"
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace automata::memory {
namespace {

// The quantized index keeps one sign bit for each dimension, in the table `sign_blocks`. A search scans all
// of it, and then reads only the nearest vectors in full. A block has a slot for each of kSlots rows: a byte
// for the kind plus one, or 0 if the slot is free, and then the bits.
constexpr std::int64_t kSlots = 64;
constexpr std::size_t kSignWord = sizeof(std::uint64_t);

std::string sign_bits(std::string_view vector) {
  std::string bits((vector.size() + 63) / 64 * kSignWord, '\0');
  for (std::size_t at = 0; at < vector.size(); ++at) {
    if (static_cast<std::int8_t>(vector[at]) > 0)
      bits[at / 8] = static_cast<char>(bits[at / 8] | (1 << (at % 8)));
  }
  return bits;
}

int hamming_distance(std::string_view left, std::string_view right) {
  int count = 0;
  for (std::size_t at = 0; at < left.size(); at += kSignWord) {
    std::uint64_t one = 0;
    std::uint64_t other = 0;
    std::memcpy(&one, left.data() + at, kSignWord);
    std::memcpy(&other, right.data() + at, kSignWord);
    count += std::popcount(one ^ other);
  }
  return count;
}

std::string block_with(Database& database, std::int64_t row) {
  Rows found = database.query("SELECT slots FROM sign_blocks WHERE block = ?", row / kSlots);
  return found.next() ? found.text(0) : "";
}

void fill_slot(Database& database, std::string block, std::int64_t row, const std::string& slot) {
  block.resize(kSlots * slot.size());
  block.replace(row % kSlots * slot.size(), slot.size(), slot);
  database.execute("INSERT OR REPLACE INTO sign_blocks VALUES (?, ?)", row / kSlots, Blob{block});
}

void put_quantized(Database& database, const Record& memory, std::string_view vector) {
  const auto kind = static_cast<char>(static_cast<int>(memory.kind) + 1);
  fill_slot(database, block_with(database, memory.row), memory.row, kind + sign_bits(vector));
}

void drop_quantized(Database& database, std::int64_t row) {
  const std::string block = block_with(database, row);
  if (!block.empty()) fill_slot(database, block, row, std::string(block.size() / kSlots, '\0'));
}

std::vector<Match> search_quantized(Database& database, std::string_view vector, std::optional<Kind> kind,
                                    std::size_t count) {
  const std::string wanted = sign_bits(vector);
  const std::size_t slot_size = wanted.size() + 1;
  std::vector<Match> kept;
  double min_score = std::numeric_limits<double>::lowest();
  for (Rows blocks = database.query("SELECT block, slots FROM sign_blocks"); blocks.next();) {
    const std::string block = blocks.text(1);
    if (block.size() != kSlots * slot_size) continue;  // Another process has just changed the model.
    for (std::int64_t place = 0; place < kSlots; ++place) {
      const std::string_view slot = std::string_view(block).substr(place * slot_size, slot_size);
      if (slot[0] == 0 || (kind && static_cast<Kind>(slot[0] - 1) != kind)) continue;
      const double score = -hamming_distance(wanted, slot.substr(1));
      if (score >= min_score)
        kept.push_back({(blocks.integer(0) * kSlots) + place, static_cast<Kind>(slot[0] - 1), score});
    }
    if (kept.size() < 2 * count) continue;
    keep_best(kept, count);
    min_score = kept.back().score;
  }
  keep_best(kept, count);
  return kept;
}

std::int64_t number_of(Kind kind) { return static_cast<std::int64_t>(kind); }

void dequeue_vector(Database& database, const Record& memory) {
  database.execute("DELETE FROM awaiting_vectors WHERE kind = ? AND memory = ?", number_of(memory.kind),
                   memory.row);
}

}  // namespace

Vector quantize(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  Vector vector;
  for (const double value : values)
    vector += static_cast<char>(largest > 0 ? std::lround(value / largest * 127) : 0);
  return vector;
}

double cosine(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return 0;
  const auto dot = [](std::string_view one, std::string_view other) {
    int sum = 0;
    for (std::size_t at = 0; at < one.size(); ++at)
      sum += static_cast<std::int8_t>(one[at]) * static_cast<std::int8_t>(other[at]);
    return static_cast<double>(sum);
  };
  return dot(left, right) / std::sqrt(std::max(1.0, dot(left, left) * dot(right, right)));
}

bool has_vectors_of(Database& database, const Vector& fingerprint) {
  constexpr double kSameModel = 0.98;  // Another quantization of it, or another batch, differs a little.
  Rows state = database.query("SELECT model_mark FROM state");
  return state.next() && cosine(state.text(0), fingerprint) > kSameModel;
}

void adopt_model(Database& database, const EmbeddingModel& model) {
  database.execute("DELETE FROM vectors");
  database.execute("DELETE FROM sign_blocks");
  for (const Kind kind : {Kind::turn, Kind::summary, Kind::fact}) {
    database.execute("INSERT OR IGNORE INTO awaiting_vectors SELECT ?, row FROM memories WHERE kind = ?",
                     number_of(kind), name_of(kind));
  }
  database.execute("UPDATE state SET model_mark = ?, model_floor = ?", Blob{model.fingerprint},
                   static_cast<std::int64_t>(std::clamp(model.floor, 0.0, 0.95) * 1000));
}

void enqueue_vector(Database& database, const Record& memory) {
  database.execute("INSERT OR IGNORE INTO awaiting_vectors VALUES (?, ?)", number_of(memory.kind),
                   memory.row);
}

void put_vector(Database& database, const Record& memory, const Vector& vector) {
  dequeue_vector(database, memory);
  if (vector.empty()) return;
  database.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?)", memory.row, Blob{vector});
  put_quantized(database, memory, vector);
}

void drop_vector(Database& database, const Record& memory) {
  database.execute("DELETE FROM vectors WHERE memory = ?", memory.row);
  drop_quantized(database, memory.row);
  dequeue_vector(database, memory);
}

std::vector<std::int64_t> pending_vectors(Database& database, int count) {
  Rows rows = database.query("SELECT memory FROM awaiting_vectors ORDER BY kind DESC, memory LIMIT ?",
                             std::int64_t{count});
  std::vector<std::int64_t> found;
  while (rows.next()) found.push_back(rows.integer(0));
  return found;
}

std::vector<Match> match_vectors(Database& database, const Vector& query, std::optional<Kind> kind,
                                 std::size_t count) {
  constexpr std::size_t kMaxReranked = 1000;
  constexpr double kUnrelated = 0.15;  // These are shares of the way from the model's floor to 1.
  constexpr double kRelevantFact = 0.45;
  constexpr double kRelevantTurn = 0.55;  // There are many more turns, and small talk is all alike.
  const double floor = static_cast<double>(number_from(database, "SELECT model_floor FROM state")) / 1000;
  std::vector<Match> matches = search_quantized(database, query, kind, std::max(count, kMaxReranked));
  std::ranges::sort(matches, {}, &Match::row);
  for (Match& match : matches) {
    Rows stored = database.query("SELECT bytes FROM vectors WHERE memory = ?", match.row);
    match.score = stored.next() ? (cosine(query, stored.text(0)) - floor) / (1 - floor) : 0;
    match.is_relevant = match.score >= (match.kind == Kind::fact ? kRelevantFact : kRelevantTurn);
  }
  std::erase_if(matches, [](const Match& match) { return match.score < kUnrelated; });
  keep_best(matches, count);
  return matches;
}

}  // namespace automata::memory
