#pragma once

#include "memory/search/semantic_search.hpp"

namespace automata::memory {

/// The best first. With an empty `vector` it searches by words alone.
std::vector<Record> search(Store& store, const MemoryQuery& query, const Vector& vector);

/// A store with its embedding model. The settings must outlive this.
struct OpenMemory {
  OpenMemory(const Settings& settings, MemoryOptions options)
      : store(settings), semantic_search(store, settings, std::move(options)) {}
  OpenMemory(const OpenMemory&) = delete;
  OpenMemory& operator=(const OpenMemory&) = delete;

  std::vector<Record> find(const MemoryQuery& query, const std::stop_token& stop) {
    return search(store, query, semantic_search.embed_query(query.text, stop));
  }

  Store store;
  SemanticSearch semantic_search;
};

}  // namespace automata::memory
