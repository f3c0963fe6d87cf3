#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "memory/memory_store.hpp"
#include "memory/search/embedder.hpp"

namespace automata::memory {

/// Search by meaning, and the upkeep of its vectors. With no embedding model set, it does nothing.
/// Trouble with the server is one warning, after which it is left alone for a minute. Nothing is lost by
/// that.
class SemanticSearch {
 public:
  /// The store and the settings must outlive this.
  SemanticSearch(Store& store, const Settings& settings, EmbedderOptions options);

  /// Empty if none is to be had. The stored vectors are of the same model when this returns.
  Vector vector_of_query(std::string_view query, const std::stop_token& stop);

  /// Embeds the next few memories that have no vector. False if there were none, or on trouble.
  bool step(const std::stop_token& stop);

  /// Takes steps until that time has passed.
  void catch_up(Seconds most, const std::stop_token& stop);

  /// Whether the server answered when it was last asked.
  bool is_in_touch() const { return is_in_touch_; }

 private:
  template <class Work>
  bool attempt(const Work& work);
  std::vector<Vector> embed(std::vector<std::string> texts, const std::stop_token& stop);
  Vector embed_by_halves(std::string_view text, bool is_query, const std::stop_token& stop);
  std::vector<Memory> next_without_vectors();
  std::vector<Vector> vectors_of(const std::vector<Memory>& batch, const std::stop_token& stop);
  void adopt(const std::stop_token& stop);

  Store& store_;
  Listener notify_;
  std::optional<Embedder> embedder_;
  std::optional<Stopwatch> since_trouble_;
  bool is_in_touch_ = false;
  /// The server is too slow for long turns, which are left to one with more patience.
  bool only_facts_ = false;
  Vector mark_;  ///< Of the model that answered last.
};

}  // namespace automata::memory
