#include "os/links.hpp"

#include <unistd.h>

#include <array>
#include <climits>
#include <string>

namespace automata {

std::optional<ResolvedPath> resolve_links(const std::filesystem::path& path) {
  constexpr std::size_t kMostLinks = 40;
  if (!path.is_absolute() || ::access(path.c_str(), F_OK) != 0) return std::nullopt;
  ResolvedPath resolved;
  std::string done;
  std::string left = path.native() + "/";
  std::array<char, PATH_MAX> buffer{};
  while (!left.empty()) {
    const std::string name = left.substr(0, left.find('/'));
    left.erase(0, name.size() + 1);
    if (name == ".." && !done.empty()) done.erase(done.rfind('/'));
    if (name.empty() || name == "." || name == "..") continue;
    std::string next = done;
    next.append("/").append(name);
    const ssize_t size = ::readlink(next.c_str(), buffer.data(), buffer.size());
    if (size <= 0) {
      done = std::move(next);
      continue;
    }
    if (resolved.links.size() == kMostLinks) return std::nullopt;
    const std::string target(buffer.data(), static_cast<std::size_t>(size));
    resolved.links.push_back({next, target});
    if (target.starts_with('/')) done.clear();
    left.insert(0, target + "/");
  }
  resolved.path = done.empty() ? "/" : done;
  return resolved;
}

}  // namespace automata
