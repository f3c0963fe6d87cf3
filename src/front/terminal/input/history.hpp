#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

// What the person typed in earlier runs: one JSON object a line, in a file that only they can read.
namespace automata::terminal {

inline constexpr std::size_t kMaxHistoryEntries = 1000;
inline constexpr std::size_t kMaxHistoryBytes = std::size_t{512} * 1024;

/// The oldest first. Skips damaged lines.
std::vector<std::string> load_history(const std::filesystem::path& file);

/// Keeps what other runs have added meanwhile, and skips a message that would crowd them out. Throws Error.
void add_to_history(const std::filesystem::path& file, const std::string& message);

}  // namespace automata::terminal
