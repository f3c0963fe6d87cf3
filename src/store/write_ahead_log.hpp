#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace automata {

/// Where a log is damaged, in bytes from its start. SQLite would drop all after that place without a word, as
/// it rightly does with a write that was cut short. Nobody may be writing the log.
std::optional<std::int64_t> find_damage_in_log(const std::filesystem::path& log);

}  // namespace automata
