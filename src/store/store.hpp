#pragma once

#include <cstdint>

#include "store/database.hpp"

namespace automata {

/// The user's one store, under the data folder, in today's format.
Database open_store();

/// The time as the store keeps it: milliseconds since 1970.
std::int64_t store_time_now();

}  // namespace automata
