#include "os/process/programs.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

bool may_be_planted(const fs::path& path, const std::vector<fs::path>& writable) {
  return std::ranges::any_of(
      writable, [&](const fs::path& top) { return is_within(path, top) || is_within(real_path(path), top); });
}

}  // namespace

std::optional<fs::path> find_program_outside(std::string_view name, const std::vector<fs::path>& writable) {
  const std::string directories = environment_variable("PATH");
  for (const fs::path directory : split(directories, ':')) {
    fs::path program = directory / name;
    if (!program.is_absolute() || ::access(program.c_str(), X_OK) != 0 || fs::is_directory(program)) continue;
    if (!may_be_planted(directory, writable) && !may_be_planted(program, writable)) return program;
  }
  return std::nullopt;
}

std::string directories_outside(std::string_view list, const std::vector<fs::path>& writable) {
  std::vector<std::string_view> directories = split(list, ':');
  std::erase_if(directories, [&](const fs::path& directory) {
    return !directory.is_absolute() || may_be_planted(directory, writable);
  });
  return join(directories, ":");
}

std::string path_outside(std::string_view path, const std::vector<fs::path>& writable) {
  const std::string directories = directories_outside(path, writable);
  return directories.empty() ? "/usr/bin:/bin" : directories;
}

}  // namespace automata
