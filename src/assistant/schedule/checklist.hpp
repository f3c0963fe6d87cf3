#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace automata::assistant {

/// The Markdown without front matter, comments and ticked items. Empty if only headings and marks are left.
std::string open_part_of_checklist(std::string_view markdown);

/// That of HEARTBEAT.md; empty if there is no such file. Throws UsageError if it is unreadable or too long.
std::string read_checklist(const std::filesystem::path& file);

}  // namespace automata::assistant
