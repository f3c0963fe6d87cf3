#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

// Recognises the directories that tools generate: installed packages, caches and build output.
namespace automata {

/// Directories of installed packages and caches, which are large and can be recreated.
inline constexpr std::array kGeneratedDirectories = {
    "node_modules", ".venv", "venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"};
bool is_generated_directory(std::string_view name);

/// Python recreates it, so it is the one output that undo removes.
inline constexpr std::string_view kPythonCache = "__pycache__";

/// How clearly a tool has marked a directory as its own output.
enum class ToolMark {
  none,
  weak,    ///< Counts only where git ignores the directory.
  strong,  ///< Also counts outside any repository.
  certain,
};

/// From a directory's name, the names in it, and those beside it. Both lists are sorted.
ToolMark tool_mark(const std::string& name, const std::vector<std::string>& inside,
                   const std::vector<std::string>& beside);

}  // namespace automata
