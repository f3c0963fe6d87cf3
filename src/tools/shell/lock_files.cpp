#include "tools/shell/lock_files.hpp"

#include <fmt/format.h>

#include <deque>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/open_directory.hpp"
#include "workspace/generated.hpp"

namespace automata {
namespace {

void add_lock_files(const OpenDirectory& directory, LockFiles& locks) {
  constexpr std::size_t kMaxBytes = std::size_t{8} << 20;
  for (const auto& [name, text] :
       {std::pair{"Cargo.lock", &locks.cargo}, {"go.sum", &locks.go}, {"go.work.sum", &locks.go}}) {
    if (const Fd file = directory.open_file(name)) text->append(read_up_to(file.get(), kMaxBytes)) += '\n';
  }
}

}  // namespace

LockFiles find_lock_files(const fs::path& root) {
  constexpr std::size_t kMaxDirectories = 200;
  constexpr std::size_t kMaxEntries = 5000;
  constexpr int kMaxDepth = 3;
  LockFiles locks;
  std::error_code ignored;
  for (fs::path above = root; above.has_relative_path() && !fs::exists(above / ".git", ignored);) {
    above = above.parent_path();
    if (fs::exists(above / "Cargo.lock", ignored) || fs::exists(above / "go.mod", ignored) ||
        fs::exists(above / "go.work", ignored))
      add_lock_files(OpenDirectory(above), locks);
  }
  const OpenDirectory top(root);
  std::deque<std::pair<fs::path, int>> pending = {{".", 0}};
  std::size_t entries = 0;
  for (std::size_t found = 1; !pending.empty(); pending.pop_front()) {
    const auto [path, depth] = pending.front();
    const std::optional<OpenDirectory> directory = top.descend(path);
    if (!directory) continue;
    add_lock_files(*directory, locks);
    if (depth == kMaxDepth || found == kMaxDirectories || entries > kMaxEntries) continue;
    for (fs::directory_iterator entry(root / path, ignored), end;
         entry != end && found < kMaxDirectories && ++entries <= kMaxEntries; entry.increment(ignored)) {
      const std::string name = entry->path().filename();
      if (name.starts_with('.') || is_generated_directory(name) || is_among(name, "target vendor") ||
          !entry->is_directory(ignored))
        continue;
      pending.emplace_back(path / name, depth + 1);
      ++found;
    }
  }
  return locks;
}

LockedCrates parse_cargo_lock(std::string_view lock) {
  LockedCrates crates;
  std::string name;
  std::string version;
  for (std::string_view line : split_lines(lock)) {
    const auto value = [&] { return std::string(line.substr(0, line.find('"'))); };
    if (consume(line, "name = \"")) name = value();
    if (consume(line, "version = \"")) version = value();
    if (consume(line, "source = \"git+")) {
      crates.commits.insert(value().substr(value().rfind('#') + 1));
    } else if (line.starts_with("source = ") && !contains(name + version, "/")) {
      crates.releases.push_back({name, version});
    }
  }
  return crates;
}

// A line is "MODULE VERSION DIGEST", where the version ends in "/go.mod" if only that file is meant.
Downloads modules_in(std::string_view sums) {
  Downloads needed;
  for (const std::string_view line : split_lines(sums)) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() != 3) continue;
    std::string path;
    for (const char letter : fmt::format("cache/download/{}/@v/{}", words[0], words[1]))
      path += letter >= 'A' && letter <= 'Z' ? "!" + ascii_lower({&letter, 1}) : std::string(1, letter);
    if (path.ends_with("/go.mod")) {
      needed.packages.emplace_back(path.substr(0, path.rfind('/')) + ".mod");
    } else {
      needed.packages.emplace_back(path + ".zip");
      needed.records.insert(needed.records.end(), {path + ".ziphash", path + ".info"});
    }
  }
  return needed;
}

}  // namespace automata
