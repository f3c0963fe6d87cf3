#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "memory/search/word_index.hpp"

// The signs of the vectors, a bit a dimension, packed many to a row. A search streams past all of them, and
// then reads only the most alike vectors in full.
namespace automata::memory {

// Within a transaction. All vectors must be of one size.
void put_signs(Database& database, const Memory& memory, std::string_view vector);
void drop_signs(Database& database, std::int64_t row);

std::vector<Match> alike_in_signs(Database& database, std::string_view vector, std::optional<Kind> kind,
                                  std::size_t count);

}  // namespace automata::memory
