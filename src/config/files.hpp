#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "automata/settings.hpp"

// The files that the settings consist of or name.
namespace automata {

/// A settings or instructions file, without a BOM and with LF line ends.
/// Throws UsageError if it cannot be read, is over 1 MiB or is not text.
std::string read_text_file(const std::filesystem::path& file);
/// The same for the bytes of the file of that name, whatever their size.
std::string text_of_file(std::string bytes, std::string_view name);

/// The real path of the store. A `path` that ends in .json is only imported, and the store lies beside it.
std::filesystem::path memory_store_path(const MemorySettings& memory);

/// The store and the files that SQLite keeps beside it, whether or not they exist.
std::vector<std::filesystem::path> memory_store_files(const MemorySettings& memory);

}  // namespace automata
