#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "automata/settings.hpp"
#include "os/fd.hpp"
#include "store/database.hpp"

// Keeps the copies for undo within `undo_budget_mb`, and drops them with their conversations.
namespace automata {

inline std::int64_t undo_budget(const Settings& settings) {
  return std::int64_t{settings.undo_budget_mb} << 20;
}

/// No copy is dropped, by any process, while this is held.
Fd hold_copies();

/// Drops what is no longer needed. Over the budget, it also drops pruned git objects, then the records of
/// other directories, and then the oldest turns but `turn`. Does nothing while someone holds the copies.
void keep_within_budget(Database& store, std::int64_t budget, const std::filesystem::path& root,
                        std::int64_t turn);

/// Whether the turn's copies were dropped to keep within the budget.
bool is_expired(Database& store, std::int64_t turn);

/// Where the versions go that an undo or a redo of the turn could not put in place.
std::filesystem::path set_aside_directory(std::int64_t turn);

// Inside a transaction, and followed by reclaim_space().
void forget_turn(Database& store, std::int64_t turn);
void forget_directory(Database& store, const std::filesystem::path& root);

/// Drops every unused copy, and returns the store's free pages to the disk. If a running call holds the
/// copies for over a second, they stay until a later keep_within_budget() or reclaim_space() drops them.
void reclaim_space(Database& store);

}  // namespace automata
