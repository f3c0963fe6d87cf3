#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "automata/settings.hpp"

namespace automata {

/// Knows which files of a working directory configure the agent, or later run outside the sandbox.
/// Paths are relative to that directory, with links resolved.
class Protection {
 public:
  Protection(const Settings& settings, const std::filesystem::path& root);

  /// Nothing may change it. `is_directory` distinguishes a .git directory from a .git file.
  bool is_locked(std::string_view path, bool is_directory = false) const;

  /// A directory on the way to something locked.
  bool leads_to_locked(std::string_view path) const;

  /// Nothing may read it either.
  bool is_secret(std::string_view path) const;

  /// The locked files and directories outside .git, whether or not they exist.
  const std::vector<std::string>& locked_paths() const { return locked_; }

 private:
  void protect_homes(const Settings& settings, const std::filesystem::path& root);

  std::vector<std::string> homes_;  ///< Those in the working directory, as path prefixes.
  std::vector<std::string> locked_;
  std::vector<std::string> secret_;
};

/// The path up to its first .git: "lib/.git" for "lib/.git/config". Empty if it has none.
std::string_view up_to_git(std::string_view path);
inline bool is_inside_git(std::string_view path) { return !up_to_git(path).empty(); }

/// Whether a git config holds no more than `git init` and `git clone` write, none of which runs a program.
bool is_plain_git_config(std::string_view text);

}  // namespace automata
