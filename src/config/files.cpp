#include "config/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/environment.hpp"
#include "os/file_text.hpp"
#include "os/files.hpp"

namespace automata {

std::string read_text_file(const fs::path& file) {
  constexpr std::size_t kLimit = std::size_t{1} << 20;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    throw UsageError(fmt::format("There is no file {}. Check the path.", file.string()));
  }
  const auto bytes = read_file_head(file, kLimit + 1);
  if (!bytes) throw UsageError(fmt::format("{} cannot be read. Check its permissions.", file.string()));
  if (bytes->size() > kLimit) {
    throw UsageError(fmt::format("{} is over the limit of 1 MiB. Shorten it.", file.string()));
  }
  return text_of_file(*bytes, file.string());
}

std::string text_of_file(std::string bytes, std::string_view name) {
  const std::string text = decode_file(std::move(bytes)).text;
  if (const auto at = std::min(find_invalid_utf8(text), text.find('\0')); at != std::string_view::npos) {
    const char* fault = text[at] == '\0' ? "holds a NUL byte. Remove that, or save the file as UTF-8"
                                         : "is not UTF-8, and its encoding cannot be told. Save it as UTF-8";
    throw UsageError(
        fmt::format("{}:{}: this {}.", name, std::ranges::count(text.substr(0, at), '\n') + 1, fault));
  }
  return replace_all(as_plain_lines(text), "\r", "\n");
}

void write_starter_settings(const fs::path& file) {
  if (fs::exists(fs::symlink_status(file))) {
    throw UsageError(file.string() + " exists already. Edit it, or move it aside first.");
  }
  replace_file(file, starter_settings());
}

fs::path memory_store_path(const MemorySettings& memory) {
  fs::path path = memory.path.empty() ? data_directory() / "memory.sqlite" : memory.path;
  if (ascii_lower(path.extension().string()) == ".json") path.replace_extension(".sqlite");
  return real_path(path);
}

std::vector<fs::path> memory_store_files(const MemorySettings& memory) {
  const std::string store = memory_store_path(memory);
  return {store, store + "-wal", store + "-shm", store + "-journal"};
}

}  // namespace automata
