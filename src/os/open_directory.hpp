#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.hpp"

namespace automata {

struct FileStatus {
  enum class Kind { file, directory, link, special };
  Kind kind = Kind::file;
  mode_t permissions = 0;
  std::int64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  ///< The time of any change, which unlike `modified_ns` cannot be set.
};

/// A directory held open. Its methods take one name and never follow a symbolic link, so what happens to the
/// paths around it cannot lead them elsewhere.
class OpenDirectory {
 public:
  explicit OpenDirectory(const std::filesystem::path& path);

  int descriptor() const { return directory_.get(); }

  std::optional<OpenDirectory> enter(const std::string& name) const;
  /// Enters one name after another of a relative path. With `make`, those that are missing are made.
  std::optional<OpenDirectory> descend(const std::filesystem::path& path, bool make = false) const;
  std::optional<FileStatus> status(const std::string& name) const;
  /// Sorted, without "." and "..". None if the directory may not be searched.
  std::vector<std::string> names() const;
  std::string link_target(const std::string& name) const;
  /// Empty, with errno, unless it is a regular file that can be read.
  Fd open_file(const std::string& name) const;
  bool may_write(const std::string& name) const;

  /// Atomic. With no `permissions`, those of the old file are kept.
  void write(const std::string& name, std::string_view content, std::optional<mode_t> permissions = {}) const;

  // These return false, with errno, on failure.
  bool make_directory(const std::string& name) const;
  /// Of this directory itself.
  bool set_permissions(mode_t permissions) const;
  bool set_permissions(const std::string& name, mode_t permissions) const;
  bool make_link(const std::string& name, const std::string& target) const;
  bool rename(const std::string& from, const std::string& to) const;
  bool move(const std::string& from, const OpenDirectory& directory, const std::string& to) const;
  bool hard_link(const std::string& from, const OpenDirectory& directory, const std::string& to) const;
  /// A file, a link or an empty directory.
  bool remove(const std::string& name) const;

 private:
  explicit OpenDirectory(Fd directory) : directory_(std::move(directory)) {}
  Fd directory_;
};

/// Reads from an open file without moving its position.
std::string read_at(const Fd& file, std::int64_t offset, std::size_t max_bytes);

struct CopyOptions {
  mode_t permissions = 0600;
  std::int64_t modified_ns = 0;  ///< 0 is now.
  bool only_reflink = false;
  std::stop_token stop;
};

/// Makes `name` a copy of `source` in one step, as a reflink where the disk has them. False if only that
/// would do and there is none. Throws Error and Cancelled, and then leaves nothing behind.
bool copy_file(const Fd& source, const OpenDirectory& directory, const std::string& name,
               const CopyOptions& options);

/// Whether the name is that of a temporary file of write() or copy_file(). Removes it if its writer has died.
bool sweep_if_draft(const OpenDirectory& directory, const std::string& name);

}  // namespace automata
