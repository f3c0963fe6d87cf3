#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// What a project's lock files for Cargo and Go name. Commands can write them, so they may hold anything.
namespace automata {

/// The texts of each kind, joined.
struct LockFiles {
  std::string cargo;
  std::string go;
};

/// Those of the working directory, of the directories above it, and of the nearest below.
LockFiles find_lock_files(const std::filesystem::path& root);

struct LockedCrates {
  struct Release {
    std::string name;  ///< Neither this nor the version has a slash.
    std::string version;
  };
  std::vector<Release> releases;  ///< From a registry.
  std::set<std::string> commits;  ///< Of the crates that come from git.
};

LockedCrates parse_cargo_lock(std::string_view lock);

/// What a project needs of a cache, by paths from its top.
struct Downloads {
  std::vector<std::filesystem::path> packages;
  std::vector<std::filesystem::path> records;  ///< What the tool knows of them, and updates.
};

/// What a go.sum needs of the module cache.
Downloads modules_in(std::string_view sums);

}  // namespace automata
