#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace automata {

struct SymbolicLink {
  std::filesystem::path path;  ///< Its directory is a real path.
  std::filesystem::path target;
  bool operator==(const SymbolicLink&) const = default;
};

struct ResolvedPath {
  std::filesystem::path path;
  std::vector<SymbolicLink> links;  ///< Those on the way to it.
};

/// Empty unless the path is absolute and leads to something.
std::optional<ResolvedPath> resolve_links(const std::filesystem::path& path);

}  // namespace automata
