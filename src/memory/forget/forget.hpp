#pragma once

#include "memory/forget/erasure.hpp"
#include "memory/memory_store.hpp"

namespace automata::memory {

/// Replaces the erased part of a turn or a summary.
inline constexpr std::string_view kCutMark = "…";

struct Forgotten {
  // As in ForgetReport.
  std::size_t repeats = 0;
  std::vector<std::string> similar;
  // For redacting what the running turn has yet to add.
  Erasure erasure;
  std::int64_t next_entry = 0;
};

/// As MemoryStore::forget.
Forgotten forget(Store& store, const std::vector<std::string>& ids);

/// Erases a deleted conversation's turns and summaries, also where they were recalled.
void forget_turns_of(Store& store, const std::string& conversation);

/// Follows what is erased through the turns and summaries, and adds its spread to `erasure`. Returns the new
/// text of each that repeats it, by row. `conversations` has the refs that older versions left out.
std::map<std::int64_t, std::string> find_repeats(Store& store, Database& conversations, Erasure& erasure);

/// Hides what is erased from the model, in the conversations' entries from `first` on. The user still reads
/// them whole. Returns the id that the next entry would have had at the start.
std::int64_t redact_conversations(Database& store, Erasure& erasure, std::int64_t first = 0);

/// The same for one conversation, each of whose turns has at least `min_contact`.
void redact_conversation(Database& store, const std::string& id, Erasure& erasure, std::int64_t first,
                         Contact min_contact);

}  // namespace automata::memory
