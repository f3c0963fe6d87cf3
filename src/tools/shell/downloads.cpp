#include "tools/shell/downloads.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "os/files.hpp"
#include "tools/shell/lock_files.hpp"
#include "workspace/toolchains.hpp"

namespace automata {
namespace {

// The user's directory and the sandbox's. Commands write the second and the lock files, so no link is
// followed there, and no path leads upwards.
class CachePair {
 public:
  CachePair(fs::path theirs, fs::path cache, fs::path ours)
      : theirs_(std::move(theirs)), cache_(std::move(cache)), ours_(std::move(ours)) {}

  const fs::path& theirs() const { return theirs_; }
  fs::path ours() const { return cache_ / ours_; }

  std::set<std::string> names_in(const fs::path& directory) const {
    std::set<std::string> names;
    std::error_code ignored;
    for (const fs::path& top : {theirs_, ours()}) {
      for (const auto& entry : fs::directory_iterator(top / directory, ignored))
        names.insert(entry.path().filename());
    }
    return names;
  }

  bool is_only_ours(const fs::path& path) const {
    std::error_code ignored;
    return fs::exists(ours() / path, ignored) && !fs::exists(theirs_ / path, ignored);
  }

  /// For what never changes. The link goes when the user's file has.
  void link(const fs::path& path) const {
    std::error_code ignored;
    const bool is_theirs = fs::exists(theirs_ / path, ignored);
    if (is_theirs == fs::is_symlink(ours() / path, ignored) || fs::exists(ours() / path, ignored)) return;
    const std::optional<OpenDirectory> parent = our_parent_of(path);
    if (!parent) return;
    if (is_theirs) {
      parent->make_link(path.filename(), theirs_ / path);
    } else {
      parent->remove(path.filename());
    }
  }

  /// For what the tool updates: a file, or a whole directory. Of two versions the newer stays.
  void copy(const fs::path& path) const {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(theirs_ / path, ignored);
    if (fs::is_directory(status)) {
      if (!our_parent_of(path / "any")) return;
      for (const auto& entry : fs::directory_iterator(theirs_ / path, ignored))
        copy(path / entry.path().filename());
    } else if (fs::is_regular_file(status) &&
               fs::last_write_time(theirs_ / path, ignored) > fs::last_write_time(ours() / path, ignored)) {
      if (const std::optional<OpenDirectory> parent = our_parent_of(path))
        copy_file(open_for_reading(theirs_ / path), *parent, path.filename(), {});
    }
  }

  std::optional<OpenDirectory> our_parent_of(const fs::path& path) const {
    if (path.is_absolute() || std::ranges::count(path, "..") > 0) return std::nullopt;
    return OpenDirectory(cache_).descend((ours_ / path).parent_path(), /*make=*/true);
  }

 private:
  fs::path theirs_;
  fs::path cache_;
  fs::path ours_;  // From `cache_`.
};

std::string crate_index_path(const std::string& given) {
  const std::string name = ascii_lower(given);
  if (name.size() < 3) return fmt::format("{}/{}", name.size(), name);
  if (name.size() == 3) return fmt::format("3/{}/{}", name.front(), name);
  return fmt::format("{}/{}/{}", name.substr(0, 2), name.substr(2, 2), name);
}

void add_git_crates(const CachePair& caches, const std::set<std::string>& commits, Downloads& needed) {
  if (commits.empty()) return;
  for (const std::string& repository : caches.names_in("git/checkouts")) {
    for (const std::string& abbreviated : caches.names_in("git/checkouts/" + repository)) {
      const auto commit = commits.lower_bound(abbreviated);
      if (commit == commits.end() || !commit->starts_with(abbreviated)) continue;
      needed.packages.emplace_back(fmt::format("git/checkouts/{}/{}", repository, abbreviated));
      needed.records.emplace_back("git/db/" + repository);
    }
  }
}

Downloads crates_in(const LockedCrates& crates, const CachePair& caches) {
  Downloads needed;
  for (const std::string& registry : caches.names_in("registry/index")) {
    const fs::path index = "registry/index/" + registry;
    std::error_code ignored;
    // What is cached of an index in git holds only with that repository.
    const bool is_sparse = !fs::exists(caches.theirs() / index / ".git", ignored);
    if (is_sparse) needed.records.push_back(index / "config.json");
    for (const auto& [crate, number] : crates.releases) {
      needed.packages.emplace_back(fmt::format("registry/cache/{}/{}-{}.crate", registry, crate, number));
      if (is_sparse && !contains(crate, "."))
        needed.records.push_back(index / ".cache" / crate_index_path(crate));
    }
  }
  add_git_crates(caches, crates.commits, needed);
  return needed;
}

// Whether the command gets the sandbox's directory, which then has all that is needed.
bool merge_if_needed(const CachePair& caches, const Downloads& needed, bool has_network) {
  const auto is_only_ours = [&](const fs::path& path) { return caches.is_only_ours(path); };
  if (!has_network && std::ranges::none_of(needed.packages, is_only_ours)) return false;
  try {
    for (const fs::path& path : needed.packages) caches.link(path);
    for (const fs::path& path : needed.records) caches.copy(path);
  } catch (const Error&) {
    return true;  // The tool will say what it lacks, and can download it.
  }
  return true;
}

// Cargo looks in its home, and in .cargo of each directory above. From both it would take each flag twice.
void share_cargo_settings(const CachePair& caches, const fs::path& root) {
  const fs::path& theirs = caches.theirs();
  const bool is_found_above =
      theirs.filename() == ".cargo" && is_within(root, real_path(theirs.parent_path()));
  for (const char* name : {"config", "config.toml"}) {
    std::error_code ignored;
    const bool is_wanted =
        !is_found_above && fs::exists(theirs / name, ignored) && !has_login_inside(theirs / name);
    const fs::path target = is_wanted ? theirs / name : fs::path();
    if (fs::read_symlink(caches.ours() / name, ignored) == target) continue;
    const std::optional<OpenDirectory> home = caches.our_parent_of(name);
    if (home) home->remove(name);
    if (home && is_wanted) home->make_link(name, target);
  }
}

fs::path users_directory(std::string_view variable, const fs::path& otherwise) {
  const std::vector<fs::path> named = users_directories(variable);
  return named.empty() ? otherwise : named.front();
}

// Where a whole home directory is writable, its toolchains are protected in it.
bool commands_may_write(const Workspace& workspace, const fs::path& path) {
  return std::ranges::any_of(workspace.writable_directories(), [&](const fs::path& directory) {
    return (is_within(path, directory) || is_within(real_path(path), directory)) &&
           !is_within(real_path(home_directory()), directory);
  });
}

}  // namespace

void place_downloads(const Workspace& workspace, const fs::path& cache, bool has_network,
                     Environment& variables) {
  const CachePair cargo(users_directory("CARGO_HOME", home_directory() / ".cargo"), cache, "cargo_home");
  const CachePair go(
      users_directory("GOMODCACHE", users_directory("GOPATH", home_directory() / "go") / "pkg/mod"), cache,
      "gopath/pkg/mod");
  std::error_code ignored;
  if (!has_network && !fs::exists(cargo.ours(), ignored) && !fs::exists(go.ours(), ignored)) return;
  const LockFiles locks = find_lock_files(workspace.root());
  if (!commands_may_write(workspace, cargo.theirs()) &&
      merge_if_needed(cargo, crates_in(parse_cargo_lock(locks.cargo), cargo), has_network)) {
    share_cargo_settings(cargo, workspace.root());
    variables["CARGO_HOME"] = cargo.ours();
  }
  const bool has_own_modules =
      !commands_may_write(workspace, go.theirs()) && merge_if_needed(go, modules_in(locks.go), has_network);
  if (has_own_modules) variables["GOMODCACHE"] = go.ours();
  // It holds what Go knows of the checksum database.
  if (has_own_modules || has_network) variables["GOPATH"] = cache / "gopath";
  if (has_network && !has_own_modules) variables["GOMODCACHE"] = go.theirs();
}

std::string download_prelude(const std::string& command) {
  if (!contains(command, "cargo add")) return "";
  return R"(cargo() { command cargo "$@" || return; )"
         R"([ "$1" != add ] || command cargo fetch -q 2>/dev/null || :; }; )";
}

}  // namespace automata
