#pragma once

#include <optional>
#include <vector>

#include "memory/memory_store.hpp"
#include "memory/search/vector_index.hpp"

namespace automata::memory {

struct Query {
  std::string_view text;
  std::optional<Kind> kind;
  std::size_t limit = 10;
  bool only_relevant = false;  ///< Only what is worth bringing up unasked.
};

/// The best first. `meaning` is the query's vector, or empty to go by words alone.
std::vector<Memory> search(Store& store, const Query& query, const Vector& meaning);

}  // namespace automata::memory
