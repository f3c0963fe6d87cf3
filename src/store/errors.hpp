#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "store/database.hpp"

namespace automata {

/// Reads every page, so it takes time. Throws Error if one is damaged.
void check_integrity(Database& store);

// For Database.

/// The connection's last failure, as an Error that names the file, the cause and the remedy.
[[noreturn]] void throw_store_error(sqlite3* connection);
/// The same for one that was met in the file itself, past the connection.
[[noreturn]] void throw_store_error(sqlite3* connection, int code);
[[noreturn]] void throw_unopened(const std::filesystem::path& file);

/// Before the first query. Throws for damage that SQLite would ignore, or that an earlier query has met.
void refuse_if_damaged(sqlite3* connection);

/// False once any process has found the file damaged, or after it has been moved or deleted.
bool may_be_written(sqlite3* connection);

/// Where a log is damaged, in bytes from its start. SQLite would drop all after that place silently, as
/// it rightly does with a write that was cut short. Nobody may be writing the log.
std::optional<std::int64_t> find_damage_in_log(const std::filesystem::path& log);

}  // namespace automata
