#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "os/fd.hpp"

namespace automata {

namespace fs = std::filesystem;

/// Up to `most` bytes from the start; empty if the file cannot be opened.
std::optional<std::string> read_file_head(const fs::path& file, std::size_t most);

/// The end of a log, at most `count` lines of it.
std::string last_lines(const fs::path& file, std::size_t count);

/// Replaces `name` in the open folder by a complete new file, never following a link.
/// With no `mode`, that of the old file is kept.
void replace_file_at(const Fd& folder, const std::string& name, std::string_view content,
                     std::optional<mode_t> mode = {});

void replace_file(const fs::path& file, std::string_view content);

/// Makes the folder, for its owner alone, and returns it.
fs::path private_folder(const fs::path& folder);

/// Absolute, with symbolic links resolved as far as the path exists.
fs::path real_path(const fs::path& path);

/// Compares names only. A folder is within itself.
bool is_within(const fs::path& path, const fs::path& folder);

/// An exclusive lock on the file, held until every copy of the descriptor is closed. Empty if it is taken.
Fd try_lock(const fs::path& file);

/// Removed, with its content, when the object goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace automata
