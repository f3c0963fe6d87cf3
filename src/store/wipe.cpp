// SQLite leaves old copies of rows in the unused parts of its pages, even with secure_delete. Its own remedy,
// VACUUM, rewrites the whole file. We only overwrite those parts, which no reader looks at, so a crash at any
// point leaves the store as it was. The format is that of https://sqlite.org/fileformat2.html#b_tree_pages.
#include "store/database.hpp"

#include <sqlite3.h>

#include <utility>
#include <vector>

#include "os/files.hpp"
#include "store/errors.hpp"

namespace automata {
namespace {

constexpr std::size_t kFileHeaderBytes = 100;

/// Uses SQLite's own descriptor, since closing another one would drop its locks.
class PageWiper {
 public:
  PageWiper(sqlite3* connection, std::size_t page_bytes, std::size_t pages)
      : connection_(connection), page_(page_bytes, '\0'), is_seen_(pages + 1) {
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file_));
  }

  void wipe_tree(std::size_t root) {
    for (std::vector<std::size_t> waiting{root}; !waiting.empty();) {
      read(waiting.back());
      waiting.pop_back();
      wipe_tree_page(waiting);
      write();
    }
  }

  // A program without secure_delete may have freed them.
  void wipe_free_pages() {
    constexpr std::size_t kFirstTrunkAt = 32;
    load(1);
    for (std::size_t trunk = number_at(kFirstTrunkAt, 4); trunk != 0;) {
      read(trunk);
      trunk = number_at(0, 4);
      std::vector<std::size_t> leaves;
      for (std::size_t count = number_at(4, 4); leaves.size() < count;)
        leaves.push_back(number_at(8 + (4 * leaves.size()), 4));
      zero(8 + (4 * leaves.size()), page_.size());
      write();
      for (const std::size_t leaf : leaves) {
        read(leaf);
        zero(0, page_.size());
        write();
      }
    }
  }

  void sync() { check(file_->pMethods->xSync(file_, SQLITE_SYNC_NORMAL)); }

 private:
  void wipe_tree_page(std::vector<std::size_t>& children) {
    const std::size_t header = number_ == 1 ? kFileHeaderBytes : 0;
    const std::size_t type = number_at(header, 1);
    const bool is_leaf = type == 10 || type == 13;
    require(is_leaf || type == 2 || type == 5);
    const std::size_t pointers = header + (is_leaf ? 8 : 12);
    const std::size_t pointers_end = pointers + (2 * number_at(header + 3, 2));
    const std::size_t content = number_at(header + 5, 2) == 0 ? 65536 : number_at(header + 5, 2);
    if (!is_leaf) children.push_back(number_at(header + 8, 4));
    for (std::size_t at = pointers_end; at > pointers;) {
      const std::size_t cell = number_at(at -= 2, 2);
      require(cell >= content);
      if (!is_leaf) children.push_back(number_at(cell, 4));
    }
    zero(pointers_end, content);
    for (std::size_t block = number_at(header + 1, 2), end = content; block != 0;) {
      require(block >= end);
      end = block + number_at(block + 2, 2);
      zero(block + 4, end);
      block = number_at(block, 2);
    }
  }

  sqlite3_int64 offset() const { return (static_cast<sqlite3_int64>(number_) - 1) * std::ssize(page_); }

  void load(std::size_t number) {
    number_ = number;
    check(file_->pMethods->xRead(file_, page_.data(), static_cast<int>(page_.size()), offset()));
  }

  void read(std::size_t number) {
    require(number > 0 && number < is_seen_.size() && !is_seen_[number]);
    is_seen_[number] = true;
    load(number);
  }

  void write() {
    if (std::exchange(is_changed_, false))
      check(file_->pMethods->xWrite(file_, page_.data(), static_cast<int>(page_.size()), offset()));
  }

  std::size_t number_at(std::size_t at, std::size_t bytes) const {
    require(at + bytes <= page_.size());
    std::size_t number = 0;
    for (const unsigned char byte : std::string_view(page_).substr(at, bytes)) number = number << 8U | byte;
    return number;
  }

  void zero(std::size_t from, std::size_t to) {
    require(from <= to && to <= page_.size());
    if (page_.compare(from, to - from, zeros_, 0, to - from) == 0) return;
    page_.replace(from, to - from, to - from, '\0');
    is_changed_ = true;
  }

  void require(bool holds) const { check(holds ? SQLITE_OK : SQLITE_CORRUPT); }

  void check(int code) const {
    if (code != SQLITE_OK) throw_store_error(connection_, code);
  }

  sqlite3* connection_;
  sqlite3_file* file_ = nullptr;
  std::string page_;
  const std::string zeros_ = page_;
  std::size_t number_ = 0;
  bool is_changed_ = false;
  std::vector<bool> is_seen_;
};

}  // namespace

bool Database::wipe_unused_space(const std::function<void()>& record) {
  constexpr int kMaxAttempts = 100;  // Another writer may come between the checkpoint and the lock.
  const fs::path log = sqlite3_filename_wal(sqlite3_db_filename(connection_.get(), "main"));
  bool is_done = false;
  for (int attempt = 0; attempt < kMaxAttempts && !is_done; ++attempt) {
    if (number_in(query("PRAGMA wal_checkpoint(TRUNCATE)")) != 0) return false;
    // While we hold the lock and the log is empty, the file has every page, and nobody else writes it.
    transaction([&] {
      if (!may_be_written(connection_.get())) throw_store_error(connection_.get(), SQLITE_CORRUPT);
      std::error_code ignored;
      if (fs::file_size(log, ignored) != 0) return;
      PageWiper wiper(connection_.get(), number_in(query("PRAGMA page_size")),
                      number_in(query("PRAGMA page_count")));
      wiper.wipe_tree(1);
      for (Rows roots = query("SELECT rootpage FROM sqlite_master WHERE rootpage > 0"); roots.next();)
        wiper.wipe_tree(roots.integer(0));
      wiper.wipe_free_pages();
      wiper.sync();
      // A cached page would bring its old bytes back. The commit makes the other connections drop theirs.
      sqlite3_db_release_memory(connection_.get());
      record();
      is_done = true;
    });
  }
  return is_done;
}

}  // namespace automata
