#pragma once

#include "memory/search/word_index.hpp"

namespace automata::memory {

/// A signed byte a dimension. Only its direction means anything.
using Vector = std::string;

Vector quantize(const std::vector<double>& values);

/// 0 for vectors of different sizes.
double cosine(std::string_view left, std::string_view right);

/// Identifies an embedding model, whatever it is called.
struct EmbeddingModel {
  Vector fingerprint;  ///< Its vector for a fixed sentence.
  double floor = 0;  ///< Its cosine for unrelated sentences: near 0 for some models, and over 0.7 for others.
};

/// Whether the stored vectors are from the model that has this fingerprint.
bool has_vectors_of(Database& database, const Vector& fingerprint);

// Within a transaction.
/// Drops every vector, and queues every memory for a new one.
void adopt_model(Database& database, const EmbeddingModel& model);
void enqueue_vector(Database& database, const Record& memory);
/// Takes the memory off the queue. An empty vector is not stored.
void put_vector(Database& database, const Record& memory, const Vector& vector);
void drop_vector(Database& database, const Record& memory);

/// The queued rows: facts first, and the oldest of a kind first, which packs best.
std::vector<std::int64_t> pending_vectors(Database& database, int count);

/// The nearest first.
std::vector<Match> match_vectors(Database& database, const Vector& query, std::optional<Kind> kind,
                                 std::size_t count);

}  // namespace automata::memory
