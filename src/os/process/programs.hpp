#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What runs outside the sandbox must not come from the `writable` directories, where a command may have left
// it, as in a project's activated .venv/bin. Nor may it come from a relative entry of PATH.
namespace automata {

std::optional<std::filesystem::path> find_program_outside(std::string_view name,
                                                          const std::vector<std::filesystem::path>& writable);

inline std::optional<std::filesystem::path> find_program(std::string_view name) {
  return find_program_outside(name, {});
}

/// A list such as LD_LIBRARY_PATH without those directories.
std::string directories_outside(std::string_view list, const std::vector<std::filesystem::path>& writable);

/// The same for PATH, never empty, for a child that calls other programs by name.
std::string path_outside(std::string_view path, const std::vector<std::filesystem::path>& writable);

}  // namespace automata
