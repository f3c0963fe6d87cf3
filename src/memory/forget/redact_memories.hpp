#pragma once

#include <map>
#include <string>

#include "memory/forget/erasure.hpp"
#include "memory/memory_store.hpp"

namespace automata::memory {

/// What a turn or a summary has in the place of a part that was erased.
inline constexpr std::string_view kCutMark = "…";

/// Follows what is erased through the turns and summaries, and adds its spread to `erasure`. Returns the new
/// text of each that repeats it, by row. `conversations` tells of turns that an older version recorded.
std::map<std::int64_t, std::string> find_repeats(Store& store, Database& conversations, Erasure& erasure);

}  // namespace automata::memory
