#include "undo/build_output.hpp"

#include <map>

#include "base/text.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

bool holds_tracked_files(const fs::path& directory, const Workspace& workspace, const std::stop_token& stop) {
  return workspace.git().output({directory, {"ls-files"}, "", {}, stop}) != "";
}

// A repository above a conversation's own directory knows nothing of what is in it.
std::optional<fs::path> repository_of(const std::string& path, const Workspace& workspace) {
  std::error_code ignored;
  for (fs::path directory = (workspace.root() / path).parent_path();; directory = directory.parent_path()) {
    if (fs::exists(directory / ".git", ignored)) return directory;
    if (!directory.has_relative_path() || (directory == workspace.root() && workspace.needs_own_directory()))
      return std::nullopt;
  }
}

}  // namespace

std::set<std::string> ignored_among(const std::vector<std::string>& paths, const Workspace& workspace,
                                    const std::stop_token& stop) {
  std::map<fs::path, std::optional<fs::path>> repositories;
  std::map<fs::path, std::string> inputs;
  for (const std::string& path : paths) {
    const auto [known, is_new] = repositories.try_emplace(fs::path(path).parent_path());
    if (is_new) known->second = repository_of(path, workspace);
    if (known->second) inputs[*known->second] += (workspace.root() / path).string() + '\0';
  }
  std::set<std::string> ignored;
  const Git git = workspace.git();
  for (const auto& [top, input] : inputs) {
    const std::string answer =
        git.output({top, {"check-ignore", "--stdin", "-z"}, input, {}, stop}).value_or("");
    for (const fs::path path : split(answer, '\0')) {
      if (!path.empty()) ignored.insert(path.lexically_relative(workspace.root()));
    }
  }
  return ignored;
}

std::set<std::string> build_output_among(const std::vector<MarkedDirectory>& directories,
                                         const Workspace& workspace, const std::stop_token& stop) {
  std::set<std::string> outputs;
  std::vector<std::string> candidates;
  for (const auto& [path, mark] : directories) {
    if (mark == ToolMark::certain || (mark == ToolMark::strong && !repository_of(path, workspace))) {
      outputs.insert(path);
    } else {
      // Many tools have their directory ignore itself, with a .gitignore that holds "*".
      candidates.insert(candidates.end(), {path, path + "/.gitignore"});
    }
  }
  const std::set<std::string> ignored = ignored_among(candidates, workspace, stop);
  std::error_code missing;
  for (const auto& [path, mark] : directories) {
    const std::string own_rules = path + "/.gitignore";
    if (ignored.contains(path) ||
        (ignored.contains(own_rules) && fs::exists(workspace.root() / own_rules, missing) &&
         !holds_tracked_files(workspace.root() / path, workspace, stop)))
      outputs.insert(path);
  }
  return outputs;
}

}  // namespace automata
