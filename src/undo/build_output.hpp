#pragma once

#include <filesystem>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "workspace/workspace.hpp"

// Build output is what a tool marks as its own and git ignores. Undo does not copy it.
namespace automata {

/// Python makes it anew whenever it is missing, so it is the one output that undo removes.
inline constexpr std::string_view kPythonCache = "__pycache__";

enum class ToolMark {
  none,
  weak,    ///< Counts only where git ignores the directory.
  strong,  ///< Also counts outside any repository.
  certain,
};

/// From a directory's name, the names in it, and those beside it. Both lists are sorted.
ToolMark tool_mark(const std::string& name, const std::vector<std::string>& inside,
                   const std::vector<std::string>& beside);

struct MarkedDirectory {
  std::string path;
  ToolMark mark = ToolMark::none;
};

/// The paths of those that are build output.
std::set<std::string> build_output_among(const std::vector<MarkedDirectory>& directories,
                                         const Workspace& workspace, const std::stop_token& stop);

/// Those that their repositories ignore. A path that is tracked, or holds one that is, is not ignored.
std::set<std::string> ignored_among(const std::vector<std::string>& paths, const Workspace& workspace,
                                    const std::stop_token& stop);

}  // namespace automata
