#pragma once

#include <set>
#include <string>
#include <vector>

#include "memory/memory_store.hpp"
#include "model/model.hpp"

namespace automata::memory {

/// Turns of one conversation that follow each other without a long pause, for one summary.
struct SummaryBatch {
  std::vector<Memory> turns;
  std::string transcript;
};

/// From the first turn that has no summary and whose row is not `passed`. Empty if there is none.
/// An empty `conversation` stands for any.
SummaryBatch next_batch(Store& store, const std::string& conversation, int most_tokens,
                        const std::set<std::int64_t>& passed);

/// Asks in the language of the turns.
Request summary_request(const SummaryBatch& batch, const std::string& zone);

/// False if one of the turns has since been summarised, edited or forgotten.
bool is_current(Store& store, const SummaryBatch& batch);

/// False, and nothing is stored, unless the batch is current.
bool store_summary(Store& store, const SummaryBatch& batch, std::string_view text);

}  // namespace automata::memory
