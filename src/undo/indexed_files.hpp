#pragma once

#include <functional>

#include "undo/held_directory.hpp"
#include "workspace/git.hpp"

namespace automata {

/// An entry of git's index: a blob, and the status that its file had when git read it.
struct IndexedBlob {
  std::string_view path;
  BlobId id;
  std::uint32_t size = 0;  ///< git keeps the low 32 bits of this and of the inode.
  std::uint32_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;

  /// Whether that is still the file's status.
  bool describes(const FileStatus& status) const;
};

/// Takes the whole entries off the front of what `git ls-files --stage --debug -z` has printed.
void take_indexed_files(std::string& pending, const std::function<void(const IndexedBlob&)>& on_blob);

/// Reports the regular files in the index, but not those with a filter or an encoding, whose blobs have other
/// bytes. `top` is the work tree's: further down, git before 2.42 looks up the attributes of the wrong paths.
void list_indexed_files(const Git& git, const std::filesystem::path& top, const std::stop_token& stop,
                        const std::function<void(const IndexedBlob&)>& on_blob);

}  // namespace automata
