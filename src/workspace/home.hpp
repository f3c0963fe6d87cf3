#pragma once

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <vector>

#include "os/files.hpp"

namespace automata {

/// Home directories. All paths are real, and exist.
struct Homes {
  std::vector<std::filesystem::path> own;  ///< $HOME, and then the account's if that is another.
  /// Hidden from commands: every home directory, and wherever links and variables have moved parts of ours.
  std::vector<std::filesystem::path> closed;
  std::vector<SymbolicLink> links;  ///< Those directly in our own.
  /// What programs keep there, or where its link leads: settings, keys and start-up files.
  std::vector<std::filesystem::path> dot_files;
};

Homes find_homes();

/// Whether an entry of a home directory is by its name one of `dot_files`, or would be if it were made.
bool is_home_dot_file(std::string_view name);

/// Our data and settings, and well-known keys, which stay hidden in a directory that commands may read.
std::vector<std::filesystem::path> key_paths(const Homes& homes);

/// What a login runs from directories that are not `dot_files`, or lie inside them. They may not exist.
std::vector<std::filesystem::path> start_up_paths(const std::filesystem::path& home);

/// Compares names only.
bool is_within_any(const std::filesystem::path& path, const std::vector<std::filesystem::path>& directories);

template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace automata
