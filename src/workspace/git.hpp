#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"

namespace automata {

struct GitCall {
  std::filesystem::path directory;
  std::vector<std::string> arguments;
  std::string input;
  Environment variables;
  std::stop_token stop;
};

/// Runs git, outside the sandbox, with hooks, fsmonitor and the network off. Filters cannot be switched off,
/// so use only commands that read no file of the work tree: ls-files, check-ignore, cat-file, rev-list,
/// `grep --cached` and the like.
class Git {
 public:
  /// git is never taken from the `writable` directories.
  explicit Git(std::vector<std::filesystem::path> writable) : writable_(std::move(writable)) {}

  /// Empty if git is missing or fails. Status 1, with which git says that nothing matched, is no error.
  /// Throws Cancelled.
  std::optional<std::string> output(const GitCall& call) const;

  /// As output(), piece by piece. False if git is missing or fails.
  bool stream(const GitCall& call, const std::function<void(std::string_view)>& on_output) const;

  /// Reports each line in `commit` that holds one of the texts, with its file's path from `directory`. An
  /// empty `commit` stands for the index.
  void grep(const std::filesystem::path& directory, const std::string& commit,
            const std::vector<std::string>& texts,
            const std::function<void(std::string_view path, std::string_view line)>& on_line) const;

 private:
  std::vector<std::filesystem::path> writable_;
};

}  // namespace automata
