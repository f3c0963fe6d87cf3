#pragma once

#include <filesystem>
#include <string>

namespace automata {

/// A settings or instructions file, without a BOM and with LF line ends.
/// Throws UsageError if it cannot be read, is over 1 MiB or is not UTF-8.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace automata
