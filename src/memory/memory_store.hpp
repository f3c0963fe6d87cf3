#pragma once

#include <optional>
#include <string>
#include <vector>

#include "automata/error.hpp"
#include "automata/settings.hpp"
#include "memory/record.hpp"
#include "store/database.hpp"

namespace automata::memory {

struct NoSuchMemory : UsageError {
  using UsageError::UsageError;
};

/// The pinned memories would not fit into kMostPinnedBytes.
struct ProfileFull : UsageError {
  using UsageError::UsageError;
};

inline constexpr std::size_t kMostPinnedBytes = 2048;

struct Change {
  std::optional<std::string> text;
  std::optional<bool> pinned;
  Taint source = Taint::none;  ///< Of the new text. A memory keeps the worst that it has had.
};

struct EarlierVersion {
  std::int64_t replaced = 0;
  std::string text;
};

/// One connection to a memory file, for one thread at a time. Nothing is cached, and each change is one
/// transaction on one entry, so any number of processes can share the file.
class Store {
 public:
  /// Imports the earlier program's list, if `path` names one that has not been yet.
  explicit Store(const Settings& settings);

  Database& database() { return database_; }

  /// Throws NoSuchMemory.
  Memory get(std::string_view id);
  std::optional<Memory> at(std::int64_t row);
  /// The pinned, and then the latest.
  std::vector<Memory> list(std::optional<Kind> kind, int limit, int offset = 0);
  /// The oldest first, here and in the next.
  std::vector<Memory> pinned();
  std::vector<EarlierVersion> earlier_versions(const Memory& memory);
  std::optional<Memory> summary_of(const Memory& turn);

  /// `clauses` follow "SELECT ... FROM memories".
  template <class... Values>
  std::vector<Memory> select(std::string_view clauses, const Values&... values) {
    return read(database_.query(std::string(kSelect).append(clauses), values...));
  }

  /// A fact that is there already is not doubled.
  Memory add_fact(std::string_view text, Taint source, bool pinned = false);
  Memory change(std::string_view id, const Change& change);

  /// Rewrites the files without the traces of what was removed, if there are any.
  void scrub();

  // Within a transaction.
  /// Gives it a row, and an id if it has none.
  Memory insert(Memory memory);
  /// With its versions, its vector, and a summary that was made from it.
  void remove(const Memory& memory);
  /// As a change of its text, but no earlier version is left.
  void overwrite(const Memory& memory, const std::string& text);
  bool has_room_to_pin(std::size_t bytes);
  bool has_id(std::string_view id);

 private:
  static constexpr std::string_view kSelect =
      "SELECT row, id, kind, text, time, speaker, conversation, turn, source, pinned, refs FROM memories ";
  static std::vector<Memory> read(Rows rows);
  Memory apply(Memory memory, const Change& change);
  void remove_summary_of(const Memory& turn);

  Database database_;
};

}  // namespace automata::memory
