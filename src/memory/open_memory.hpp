#pragma once

#include "memory/memory_store.hpp"
#include "memory/search/search.hpp"
#include "memory/search/semantic_search.hpp"

namespace automata::memory {

/// The store of some settings, which must outlive this, with its embedding model.
struct OpenMemory {
  OpenMemory(const Settings& settings, EmbedderOptions options)
      : store(settings), meanings(store, settings, std::move(options)) {}
  OpenMemory(const OpenMemory&) = delete;
  OpenMemory& operator=(const OpenMemory&) = delete;

  std::vector<Memory> find(const Query& query, const std::stop_token& stop) {
    return search(store, query, meanings.vector_of_query(query.text, stop));
  }

  Store store;
  SemanticSearch meanings;
};

}  // namespace automata::memory
