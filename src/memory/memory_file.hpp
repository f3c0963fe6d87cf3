#pragma once

#include "memory/memory_store.hpp"

// The JSON lines of `memory import` and `memory export`.
namespace automata::memory {

struct FileLine {
  Record memory;
  bool is_dated = false;
  std::optional<std::string> summarized_in;  ///< The id of a turn's summary; "" if that was forgotten.
};

/// Also takes one JSON array, and a string for a fact. Throws UsageError, which names `file` and the line.
/// A time without an offset is in `zone`.
std::vector<FileLine> parse_memory_file(std::string_view bytes, const std::string& file,
                                        const std::string& zone);

/// As MemoryStore::export_lines.
void export_memories(Store& store, const Settings& settings,
                     const std::function<void(std::string_view)>& write);

/// Imports all of the lines, or none.
ImportReport import_memories(Store& store, std::vector<FileLine> lines, const std::stop_token& stop);

/// If `[memory] path` is a .json file: imports its list of strings, once, and leaves the file as it is.
void import_old_list(Store& store, const Settings& settings);

}  // namespace automata::memory
