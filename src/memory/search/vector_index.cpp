#include "memory/search/vector_index.hpp"

#include <algorithm>
#include <cmath>

#include "memory/schema.hpp"
#include "memory/search/quantized_index.hpp"

namespace automata::memory {
namespace {

std::int64_t number_of(Kind kind) { return static_cast<std::int64_t>(kind); }

void end_wait(Database& database, const Memory& memory) {
  database.execute("DELETE FROM awaiting_vectors WHERE kind = ? AND memory = ?", number_of(memory.kind),
                   memory.row);
}

}  // namespace

Vector quantise(const std::vector<double>& values) {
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

bool has_vectors_of(Database& database, const Vector& mark) {
  constexpr double kSameModel = 0.98;  // Another quantisation of it, or another batch, differs a little.
  Rows state = database.query("SELECT model_mark FROM state");
  return state.next() && cosine(state.text(0), mark) > kSameModel;
}

void adopt_model(Database& database, const ModelTraits& model) {
  database.execute("DELETE FROM vectors");
  database.execute("DELETE FROM sign_blocks");
  for (const Kind kind : {Kind::turn, Kind::summary, Kind::fact}) {
    database.execute("INSERT OR IGNORE INTO awaiting_vectors SELECT ?, row FROM memories WHERE kind = ?",
                     number_of(kind), kind_name(kind));
  }
  database.execute("UPDATE state SET model_mark = ?, model_floor = ?", Blob{model.mark},
                   static_cast<std::int64_t>(std::clamp(model.floor, 0.0, 0.95) * 1000));
}

void await_vector(Database& database, const Memory& memory) {
  database.execute("INSERT OR IGNORE INTO awaiting_vectors VALUES (?, ?)", number_of(memory.kind),
                   memory.row);
}

void put_vector(Database& database, const Memory& memory, const Vector& vector) {
  end_wait(database, memory);
  if (vector.empty()) return;
  database.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?)", memory.row, Blob{vector});
  put_signs(database, memory, vector);
}

void drop_vector(Database& database, const Memory& memory) {
  database.execute("DELETE FROM vectors WHERE memory = ?", memory.row);
  drop_signs(database, memory.row);
  end_wait(database, memory);
}

std::vector<std::int64_t> awaiting_vectors(Database& database, int count) {
  Rows rows = database.query("SELECT memory FROM awaiting_vectors ORDER BY kind DESC, memory LIMIT ?",
                             std::int64_t{count});
  std::vector<std::int64_t> found;
  while (rows.next()) found.push_back(rows.integer(0));
  return found;
}

std::vector<Match> match_vectors(Database& database, const Vector& query, std::optional<Kind> kind,
                                 std::size_t count) {
  constexpr std::size_t kReadInFull = 1000;
  constexpr double kUnrelated = 0.15;  // These are shares of the way from the model's floor to 1.
  constexpr double kRelevantFact = 0.45;
  constexpr double kRelevantTalk = 0.55;  // There is much more of it, and small talk is all alike.
  const double floor = static_cast<double>(number_from(database, "SELECT model_floor FROM state")) / 1000;
  std::vector<Match> matches = alike_in_signs(database, query, kind, std::max(count, kReadInFull));
  std::ranges::sort(matches, {}, &Match::row);
  for (Match& match : matches) {
    Rows stored = database.query("SELECT bytes FROM vectors WHERE memory = ?", match.row);
    match.score = stored.next() ? (cosine(query, stored.text(0)) - floor) / (1 - floor) : 0;
    match.is_relevant = match.score >= (match.kind == Kind::fact ? kRelevantFact : kRelevantTalk);
  }
  std::erase_if(matches, [](const Match& match) { return match.score < kUnrelated; });
  keep_best(matches, count);
  return matches;
}

}  // namespace automata::memory
