#include "undo/unsaved_files.hpp"

#include <algorithm>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr std::size_t kMaxLocked = 100;  // Each is a mount of its own.
constexpr std::size_t kMaxNamed = 10;

// Replaces paths by a directory that holds them, never the top, until at most `limit` are left.
std::vector<std::string> collapse_paths(std::vector<std::string> paths, std::size_t limit) {
  while (paths.size() > limit) {
    std::map<std::string, std::size_t> counts;
    for (const std::string& path : paths) {
      for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;)
        ++counts[path.substr(0, end + 1)];
    }
    // The deepest that is enough, or else the fullest.
    const std::size_t excess = paths.size() - limit;
    const auto best = std::ranges::max_element(counts, {}, [&](const auto& directory) {
      return std::pair(std::min(directory.second, excess + 1), directory.first.size());
    });
    if (best == counts.end() || best->second < 2) break;
    std::erase_if(paths, [&](const std::string& path) { return path.starts_with(best->first); });
    paths.push_back(best->first.substr(0, best->first.size() - 1));
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::string> names_for(const std::vector<std::string>& paths) {
  std::vector<std::string> names = collapse_paths(paths, kMaxNamed);
  if (names.size() > kMaxNamed) {
    const std::size_t more = names.size() - kMaxNamed;
    names.resize(kMaxNamed);
    names.push_back(fmt::format("(+{})", more));
  }
  for (std::string& name : names) name = escape_invalid_utf8(name);
  return names;
}

}  // namespace

bool UnsavedFiles::is_waived(const std::string& path) {
  return store_
      .query(
          "SELECT 1 FROM waived_files WHERE root = ?1 AND (path IN ('', ?2) OR instr(?2, path || '/') = 1)",
          workspace_.root().string(), path)
      .next();
}

void UnsavedFiles::set(Unsaved unsaved) {
  unsaved_ = std::move(unsaved);
  for (std::vector<std::string>* paths : {&unsaved_.files, &unsaved_.closed_directories})
    std::erase_if(*paths, [&](const std::string& path) { return is_waived(path); });
}

std::optional<std::vector<std::string>> UnsavedFiles::to_lock() const {
  std::vector<std::string> paths = unsaved_.files;
  paths.insert(paths.end(), unsaved_.closed_directories.begin(), unsaved_.closed_directories.end());
  paths = collapse_paths(std::move(paths), kMaxLocked);
  return paths.size() <= kMaxLocked ? std::optional(std::move(paths)) : std::nullopt;
}

bool UnsavedFiles::ask(const std::vector<std::string>& shown, const std::vector<std::string>& waived,
                       const std::stop_token& stop) {
  const std::string root = workspace_.root();
  if (!approve_ ||
      !approve_({Question::Kind::irreversible, escape_invalid_utf8(root), names_for(shown)}, stop))
    return false;
  store_.transaction([&] {
    for (const std::string& path : waived)
      store_.execute("INSERT OR IGNORE INTO waived_files VALUES (?, ?)", root, path);
  });
  return true;
}

void UnsavedFiles::require_waiver(bool is_for_directory, const std::stop_token& stop) {
  const std::vector<std::string>& files = unsaved_.files;
  if (files.empty() || ask(files, is_for_directory ? std::vector<std::string>{""} : files, stop)) return;
  throw Error(prompt("undo.not_run", fmt::arg("paths", join(names_for(files), ", "))));
}

std::string UnsavedFiles::ask_to_unlock(const std::vector<std::string>& paths, const std::stop_token& stop) {
  return prompt(ask(paths, paths, stop) ? "undo.unlocked" : "undo.locked",
                fmt::arg("paths", join(names_for(paths), ", ")));
}

}  // namespace automata
