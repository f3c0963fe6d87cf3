#include "workspace/generated.hpp"

#include <algorithm>

#include "base/text.hpp"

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

}  // namespace

bool is_generated_directory(std::string_view name) {
  return std::ranges::count(kGeneratedDirectories, name) > 0;
}

ToolMark tool_mark(const std::string& name, const std::vector<std::string>& inside,
                   const std::vector<std::string>& beside) {
  const auto holds = [&](std::string_view file) { return std::ranges::binary_search(inside, file); };
  if (holds(".git")) return ToolMark::none;
  if (name == kPythonCache) return ToolMark::certain;
  // `python -m venv .` puts an environment among the user's sources. Then only its parts are marked.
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

}  // namespace automata
