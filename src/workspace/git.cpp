#include "workspace/git.hpp"

#include "automata/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/process/process.hpp"

namespace automata {
namespace {

Environment git_environment(const GitCall& call) {
  Environment variables = current_environment();
  // We may have been started from a hook, where these name another repository.
  std::erase_if(variables, [](const auto& variable) {
    return variable.first.starts_with("GIT_") && variable.first != "GIT_CONFIG_GLOBAL";
  });
  variables.insert({{"GIT_OPTIONAL_LOCKS", "0"},
                    {"GIT_NO_LAZY_FETCH", "1"},
                    {"GIT_ALLOW_PROTOCOL", ""},
                    {"GIT_NO_REPLACE_OBJECTS", "1"},
                    {"GIT_FLUSH", "0"}});
  for (const auto& [name, value] : call.variables) variables[name] = value;
  return variables;
}

}  // namespace

bool Git::stream(const GitCall& call, const std::function<void(std::string_view)>& on_output) const {
  const std::optional<fs::path> program = find_program_outside("git", writable_);
  if (!program) return false;
  Launch launch{.argv = {*program, "-C", call.directory, "-c", "core.fsmonitor=false", "-c",
                         "core.hooksPath=/dev/null"},
                .environment = git_environment(call)};
  launch.argv.insert(launch.argv.end(), call.arguments.begin(), call.arguments.end());

  // From a file, since a pipe that we had to fill would block against the one that we read.
  Fd input;
  if (!call.input.empty()) {
    const TemporaryDirectory scratch;
    replace_file(scratch.path() / "input", call.input);
    input = open_for_reading(scratch.path() / "input");
  }
  const Fd errors = open_for_append("/dev/null");
  launch.input = input.get();
  launch.errors = errors.get();
  // A command may have left a named pipe where git expects a file.
  const RunLimits limits{Seconds(300), call.stop};
  const RunResult run = run_process(std::move(launch), limits, [&](std::string_view piece) {
    on_output(piece);
    return true;
  });
  if (run.end == RunResult::End::cancelled) throw Cancelled();
  return run.end == RunResult::End::exited && run.status <= 1;
}

std::optional<std::string> Git::output(const GitCall& call) const {
  std::string text;
  if (!stream(call, [&](std::string_view piece) { text += piece; })) return std::nullopt;
  return text;
}

void Git::grep(const fs::path& directory, const std::string& commit, const std::vector<std::string>& texts,
               const std::function<void(std::string_view, std::string_view)>& on_line) const {
  if (texts.empty()) return;
  // The texts go in as input, since anyone can read a process's arguments.
  const GitCall call{
      directory,
      {"grep", "--no-color", "--no-line-number", "--no-column", "--no-full-name", "--no-recurse-submodules",
       "--null", "-I", "--fixed-strings", "-f", "-", commit.empty() ? "--cached" : commit, "--", ":/"},
      join(texts, "\n") + "\n"};
  std::string pending;
  stream(call, [&](std::string_view piece) {
    pending += piece;
    const std::size_t whole = pending.rfind('\n') + 1;
    for (std::string_view record : split_lines(std::string_view(pending).substr(0, whole))) {
      consume(record, commit + ":");
      if (const std::size_t end = record.find('\0'); end != std::string_view::npos)
        on_line(record.substr(0, end), record.substr(end + 1));
    }
    pending.erase(0, whole);
  });
}

}  // namespace automata
