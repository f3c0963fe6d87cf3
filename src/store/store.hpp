#pragma once

#include <chrono>
#include <cstdint>

#include "store/database.hpp"

namespace automata {

/// The user's one store, under the data directory, in today's format.
Database open_store();

/// The time as the store keeps it: milliseconds since 1970.
std::int64_t store_time_now();
std::int64_t to_store_time(std::chrono::system_clock::time_point time);
std::chrono::system_clock::time_point from_store_time(std::int64_t stored);

}  // namespace automata
