#pragma once

#include "memory/forget/erasure.hpp"
#include "memory/memory_store.hpp"

namespace automata::memory {

/// Those with turns that an older version recorded without their refs.
std::set<std::string> conversations_without_refs(Store& store);

/// Finds by the indexes which memories an erasure may have reached, so that the others need not be read.
class Suspects {
 public:
  Suspects(Store& store, const Erasure& erasure);

  /// Those whose turns state it, or have had to do with one of its carriers as they now stand.
  const std::set<std::string>& conversations();
  /// Those that may state it.
  const std::vector<Record>& summaries() const { return summaries_; }

 private:
  Store& store_;
  const Erasure& erasure_;
  std::set<std::string> followed_carriers_;
  std::set<std::string> conversations_;
  std::vector<Record> summaries_;
};

}  // namespace automata::memory
