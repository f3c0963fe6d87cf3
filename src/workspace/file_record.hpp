#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "store/database.hpp"
#include "workspace/workspace.hpp"

namespace automata {

inline constexpr std::int64_t kMaxSavedFile = std::int64_t{16} << 20;

/// What stands at a path. The numbers of `Kind` are stored.
struct FileState {
  enum class Kind { absent = 0, file = 1, folder = 2, link = 3 };
  Kind kind = Kind::absent;
  std::int64_t permissions = 0;
  std::string digest;  ///< Of a file's content or a link's target.
  bool operator==(const FileState&) const = default;
};

struct StateChange {
  std::string path;
  FileState before;
  FileState after;
};

/// Reads the kind, the permissions and the digest from three columns.
FileState read_file_state(const Rows& rows, int first_column);

void drop_content_if_unused(Database& store, const std::string& digest);

/// The store's copy of a working folder, which tells what has changed there and what was there before.
/// Generated folders are left out, and of .git all but what git would run.
class FileRecord {
 public:
  FileRecord(Database& store, const Workspace& workspace) : store_(store), workspace_(workspace) {}

  /// A file's content is needed only once something may change it, and a full disk has no room for it.
  enum class Copies { now, at_next_refresh };

  /// Brings the copy up to date, for the given paths or for all, and returns the differences in order of
  /// path. Call it inside a transaction.
  std::vector<StateChange> refresh(const std::optional<std::vector<std::string>>& paths, Copies copies);

  /// Drops the contents that these changes replaced, unless something still needs them.
  void drop_unused(const std::vector<StateChange>& changes);

  /// As of the last refresh.
  FileState state_of(const std::string& path);

  /// Empty if the file was too large to be saved, or its copy is damaged.
  std::optional<std::string> content(const FileState& state);

  /// Makes the path as `state` says. False if the content was not saved or something is in the way.
  /// Throws Error if the disk is full or read-only.
  bool restore(const std::string& path, const FileState& state);

  /// The folder that holds the path, reached without following any link.
  std::optional<OpenFolder> parent_of(const std::filesystem::path& path, bool make = false) const;

 private:
  FileState save(const std::string& path, const FileStatus& status, Copies copies, std::int64_t& budget);

  Database& store_;
  const Workspace& workspace_;
};

}  // namespace automata
