#pragma once

#include <filesystem>

#include "store/database.hpp"

namespace automata {

/// Reads every page, so it takes time. Throws Error if one is damaged.
void check_whole(Database& store);

// For Database.

/// The connection's last failure, as an Error that names the file, the cause and the remedy.
[[noreturn]] void throw_store_error(sqlite3* connection);
[[noreturn]] void throw_unopened(const std::filesystem::path& file);

/// Before the first query. Throws for damage that SQLite would pass over, or that an earlier query has met.
void refuse_if_damaged(sqlite3* connection);

/// False once any process has found the file damaged, or after it has been moved or deleted.
bool may_be_written(sqlite3* connection);

}  // namespace automata
