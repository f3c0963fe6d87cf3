#pragma once

#include "memory/memory_store.hpp"
#include "memory/search/embedder.hpp"

namespace automata::memory {

/// Search by meaning, and the upkeep of its vectors. With no embedding model set, it does nothing.
/// A server error gives one warning, and the server is not asked again for a minute. Nothing is lost.
class SemanticSearch {
 public:
  /// The store and the settings must outlive this.
  SemanticSearch(Store& store, const Settings& settings, MemoryOptions options);

  /// Empty on failure. On return, the stored vectors are from the same model.
  Vector embed_query(std::string_view query, const std::stop_token& stop);

  /// Embeds the next few memories that have no vector. False if there were none, or on an error.
  bool step(const std::stop_token& stop);

  /// Takes steps for about that long. True if memories are still waiting when the time is up.
  bool catch_up(Seconds limit, const std::stop_token& stop);

  /// Whether the server answered when it was last asked.
  bool is_available() const { return is_available_; }

 private:
  template <class Work>
  bool attempt(const Work& work);
  std::vector<Vector> embed(std::vector<std::string> texts, const std::stop_token& stop);
  Vector embed_by_halves(std::string_view text, bool is_query, const std::stop_token& stop);
  std::vector<Record> next_without_vectors();
  std::vector<Vector> vectors_of(const std::vector<Record>& batch, const std::stop_token& stop);
  void adopt(const std::stop_token& stop);

  Store& store_;
  Listener notify_;
  std::optional<Embedder> embedder_;
  std::optional<Stopwatch> since_error_;
  bool is_available_ = false;
  bool only_facts_ = false;  ///< The server is too slow for turns, which wait for a longer timeout.
  Vector fingerprint_;       ///< Of the model that answered last.
};

}  // namespace automata::memory
