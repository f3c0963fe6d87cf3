#include "undo/build_output.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "os/files.hpp"
#include "workspace/git.hpp"

namespace automata {
namespace {

struct OutputConvention {
  std::string_view directory;
  std::string_view manifests;  ///< One of these lies beside it. Empty if the name is the tool's alone.
};

constexpr auto kOutputConventions = std::to_array<OutputConvention>({
    {"target", "Cargo.toml pom.xml build.sbt"},
    {"build", "build.gradle build.gradle.kts pubspec.yaml"},
    {".build", "Package.swift"},
    {"_build", "mix.exs dune-project"},
    {"Pods", "Podfile"},
    {"DerivedData"},
    {".dart_tool"},
    {".gradle"},
    {".next"},
    {".nuxt"},
    {".parcel-cache"},
    {".svelte-kit"},
    {".tox"},
    {".turbo"},
    {".zig-cache"},
});

constexpr std::string_view kEnvironmentParts =
    "pyvenv.cfg bin etc include lib lib64 man share .gitignore .lock .DS_Store CACHEDIR.TAG";

bool holds_tracked_files(const fs::path& directory, const Workspace& workspace, const std::stop_token& stop) {
  return Git(workspace.writable_directories()).output({directory, {"ls-files"}, "", {}, stop}) != "";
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

ToolMark tool_mark(const std::string& name, const std::vector<std::string>& inside,
                   const std::vector<std::string>& beside) {
  const auto holds = [&](std::string_view file) { return std::ranges::binary_search(inside, file); };
  if (holds(".git")) return ToolMark::none;
  if (name == kPythonCache) return ToolMark::certain;
  // People make an environment in a directory that has their sources, so then only its parts are marked.
  const auto is_of_environment = [](const std::string& file) { return is_among(file, kEnvironmentParts); };
  if (holds("pyvenv.cfg"))
    return std::ranges::all_of(inside, is_of_environment) ? ToolMark::strong : ToolMark::none;
  if (name == "lib" && std::ranges::binary_search(beside, "pyvenv.cfg")) return ToolMark::weak;
  if (name == "node_modules" || holds("CACHEDIR.TAG")) return ToolMark::strong;
  const auto follows = [&](const OutputConvention& convention) {
    const auto is_manifest = [&](const std::string& file) { return is_among(file, convention.manifests); };
    return convention.directory == name &&
           (convention.manifests.empty() || std::ranges::any_of(beside, is_manifest));
  };
  const bool is_marked = (holds("CMakeCache.txt") && !holds("CMakeLists.txt")) || holds("conda-meta") ||
                         holds("meson-info") || std::ranges::any_of(kOutputConventions, follows);
  return is_marked ? ToolMark::weak : ToolMark::none;
}

std::set<std::string> ignored_among(const std::vector<std::string>& paths, const Workspace& workspace,
                                    const std::stop_token& stop) {
  std::map<fs::path, std::optional<fs::path>> repositories;
  std::map<fs::path, std::string> questions;
  for (const std::string& path : paths) {
    const auto [known, is_new] = repositories.try_emplace(fs::path(path).parent_path());
    if (is_new) known->second = repository_of(path, workspace);
    if (known->second) questions[*known->second] += (workspace.root() / path).string() + '\0';
  }
  std::set<std::string> ignored;
  const Git git(workspace.writable_directories());
  for (const auto& [top, input] : questions) {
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
  std::vector<std::string> asked;
  for (const auto& [path, mark] : directories) {
    if (mark == ToolMark::certain || (mark == ToolMark::strong && !repository_of(path, workspace))) {
      outputs.insert(path);
    } else {
      // Many tools have their directory ignore itself, with a .gitignore that holds "*".
      asked.insert(asked.end(), {path, path + "/.gitignore"});
    }
  }
  const std::set<std::string> ignored = ignored_among(asked, workspace, stop);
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
