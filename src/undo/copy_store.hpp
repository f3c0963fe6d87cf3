#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "undo/file_state.hpp"

namespace automata {

/// The contents that undo can put back, by digest. Small ones are rows of the store. Large ones are files in
/// `copies/` beside it, where they can be reflinks.
class CopyStore {
 public:
  static constexpr std::int64_t kMaxRowBytes = std::int64_t{1} << 20;

  explicit CopyStore(Database& store) : store_(store) {}

  bool has(const std::string& digest);
  /// Whether it is a reflink or a hard link.
  bool is_shared(const std::string& digest);
  bool may_have_reflinks() const { return has_reflinks_; }
  /// No copy takes more than half of the disk's free space.
  static bool has_disk_for(std::int64_t size);

  // Not inside a transaction. Small contents wait for flush(), or until there are many.
  void add(const std::string& digest, std::string bytes);
  std::string add(std::string bytes);
  void add_copy(const std::string& digest, const Fd& file, std::int64_t size, const std::stop_token& stop);
  // These take no space while the original lasts. False if the disk cannot make one.
  bool add_reflink(const std::string& digest, const Fd& file, std::int64_t size);
  bool add_hard_link(const std::string& digest, const OpenDirectory& directory, const std::string& name,
                     std::int64_t size);

  /// Inside a transaction.
  void flush();
  bool is_flushed() const { return pending_.empty(); }

  /// Empty if there is no copy, if it is damaged, or if it is too large to hold in memory.
  std::optional<std::string> read(const std::string& digest);
  bool is_intact(const std::string& digest);
  /// Empty for a content that is stored as a row.
  std::optional<std::filesystem::path> file_of(const std::string& digest);
  /// Makes the file or link in one step. False if its copy is not intact. Throws Error if it cannot write.
  bool write(const FileState& state, const OpenDirectory& directory, const std::string& name);

  /// The space that all copies take, in bytes.
  std::int64_t size();

  /// Whether drop_released() is worth its transaction.
  bool has_much_to_drop();

  // Only while no call is running in any process: one may rely on a content that no row names yet.
  /// Drops the contents whose last reference has been deleted.
  void drop_released();
  /// Also drops what a kill has left behind.
  void drop_all_unused();

 private:
  OpenDirectory files() const;
  void record_file(const std::string& digest, std::int64_t size, bool is_shared);

  Database& store_;
  std::map<std::string, std::string> pending_;
  std::size_t pending_bytes_ = 0;
  bool has_reflinks_ = true;
};

}  // namespace automata
