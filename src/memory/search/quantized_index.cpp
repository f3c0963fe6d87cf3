#include "memory/search/quantized_index.hpp"

#include <bit>
#include <cstring>
#include <limits>

namespace automata::memory {
namespace {

// A block has a slot for each of so many rows: a byte for the kind plus one, or 0 if it is free, and the
// signs.
constexpr std::int64_t kSlots = 64;
constexpr std::size_t kSignWord = sizeof(std::uint64_t);

std::string signs_of(std::string_view vector) {
  std::string bits((vector.size() + 63) / 64 * kSignWord, '\0');
  for (std::size_t at = 0; at < vector.size(); ++at) {
    if (static_cast<std::int8_t>(vector[at]) > 0)
      bits[at / 8] = static_cast<char>(bits[at / 8] | (1 << (at % 8)));
  }
  return bits;
}

int differing_signs(std::string_view left, std::string_view right) {
  int count = 0;
  for (std::size_t at = 0; at < left.size(); at += kSignWord) {
    std::uint64_t one = 0;
    std::uint64_t other = 0;
    std::memcpy(&one, left.data() + at, kSignWord);
    std::memcpy(&other, right.data() + at, kSignWord);
    count += std::popcount(one ^ other);
  }
  return count;
}

std::string block_with(Database& database, std::int64_t row) {
  Rows found = database.query("SELECT slots FROM sign_blocks WHERE block = ?", row / kSlots);
  return found.next() ? found.text(0) : "";
}

void fill_slot(Database& database, std::string block, std::int64_t row, const std::string& slot) {
  block.resize(kSlots * slot.size());
  block.replace(row % kSlots * slot.size(), slot.size(), slot);
  database.execute("INSERT OR REPLACE INTO sign_blocks VALUES (?, ?)", row / kSlots, Blob{block});
}

}  // namespace

void put_signs(Database& database, const Memory& memory, std::string_view vector) {
  const auto kind = static_cast<char>(static_cast<int>(memory.kind) + 1);
  fill_slot(database, block_with(database, memory.row), memory.row, kind + signs_of(vector));
}

void drop_signs(Database& database, std::int64_t row) {
  const std::string block = block_with(database, row);
  if (!block.empty()) fill_slot(database, block, row, std::string(block.size() / kSlots, '\0'));
}

std::vector<Match> alike_in_signs(Database& database, std::string_view vector, std::optional<Kind> kind,
                                  std::size_t count) {
  const std::string wanted = signs_of(vector);
  const std::size_t slot_size = wanted.size() + 1;
  std::vector<Match> kept;
  double least = std::numeric_limits<double>::lowest();
  for (Rows blocks = database.query("SELECT block, slots FROM sign_blocks"); blocks.next();) {
    const std::string block = blocks.text(1);
    if (block.size() != kSlots * slot_size) continue;  // Another process has just changed the model.
    for (std::int64_t place = 0; place < kSlots; ++place) {
      const std::string_view slot = std::string_view(block).substr(place * slot_size, slot_size);
      if (slot[0] == 0 || (kind && static_cast<Kind>(slot[0] - 1) != kind)) continue;
      const double score = -differing_signs(wanted, slot.substr(1));
      if (score >= least)
        kept.push_back({(blocks.integer(0) * kSlots) + place, static_cast<Kind>(slot[0] - 1), score});
    }
    if (kept.size() < 2 * count) continue;
    keep_best(kept, count);
    least = kept.back().score;
  }
  keep_best(kept, count);
  return kept;
}

}  // namespace automata::memory
