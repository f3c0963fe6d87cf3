#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/search/word_index.hpp"

namespace automata::memory {

/// A signed byte a dimension. Only its direction means anything.
using Vector = std::string;

Vector quantise(const std::vector<double>& values);

/// 0 for vectors of different sizes.
double cosine(std::string_view left, std::string_view right);

/// What tells one embedding model from another, whatever it is called.
struct ModelTraits {
  Vector mark;       ///< Its vector for a fixed sentence.
  double floor = 0;  ///< Its cosine for unrelated sentences: near 0 for some models, and over 0.7 for others.
};

/// Whether the stored vectors are from the model that has this mark.
bool has_vectors_of(Database& database, const Vector& mark);

// Within a transaction.
/// Drops every vector, and has every memory await a new one.
void adopt_model(Database& database, const ModelTraits& model);
void await_vector(Database& database, const Memory& memory);
/// Ends the wait. With an empty vector, the memory goes without.
void put_vector(Database& database, const Memory& memory, const Vector& vector);
void drop_vector(Database& database, const Memory& memory);

/// Facts first, and the oldest of a kind, in which order they pack best.
std::vector<std::int64_t> awaiting_vectors(Database& database, int count);

/// The nearest first.
std::vector<Match> match_vectors(Database& database, const Vector& query, std::optional<Kind> kind,
                                 std::size_t count);

}  // namespace automata::memory
