#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/git.hpp"

namespace automata {

/// What the tracked files held in the commit that was checked out when this was made; before the first
/// commit, what the index holds. Outside a repository, nothing.
class CommittedText {
 public:
  CommittedText(std::filesystem::path directory, Git git);

  /// Reports each line that holds one of the texts, with its file's path from the directory.
  void find(const std::vector<std::string>& texts,
            const std::function<void(std::string_view path, std::string_view line)>& on_line) const;

 private:
  std::filesystem::path directory_;
  Git git_;
  std::optional<std::string> commit_;  ///< "" before the first.
};

}  // namespace automata
