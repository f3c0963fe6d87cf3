#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "undo/file_state.hpp"

namespace automata {

/// The paths that a call may change; empty for any.
using Scope = std::optional<std::vector<std::string>>;

/// What holds a known file's content. Any other value is "git ID DIRECTORY": a blob in that git directory.
namespace holder {
inline constexpr std::string_view kUntried;
inline constexpr std::string_view kNone = "none";
inline constexpr std::string_view kStore = "store";
inline constexpr std::string_view kShared = "shared";  ///< In the store, where it takes no space.
}  // namespace holder

struct KnownFile {
  std::string stamp;  ///< While a file has this, it has not changed.
  FileState state;
  std::string holder;
  bool operator==(const KnownFile&) const = default;
};

/// The last seen state of each path of a working directory. It is held in memory from one call to the next,
/// for as long as no other agent changes the stored one.
class KnownFiles {
 public:
  using Map = std::unordered_map<std::string, KnownFile>;

  explicit KnownFiles(Database& store) : store_(store) {}

  /// Drops what has not been flushed. False if what is held in memory was current.
  bool load(const std::string& root, const Scope& scope);

  const Map& all() const { return files_; }
  const KnownFile* find(const std::string& path) const;
  void set(const std::string& path, KnownFile file);
  void erase(const std::string& path);

  std::size_t unflushed() const { return dirty_.size(); }
  /// Stores the changes, in one transaction with `also`.
  void flush(const std::function<void()>& also);

 private:
  std::int64_t stored_version();

  Database& store_;
  std::string root_;
  Map files_;
  std::set<std::string> dirty_;
  std::optional<std::int64_t> version_;  ///< Of the stored record, if `files_` is all of it.
};

}  // namespace automata
