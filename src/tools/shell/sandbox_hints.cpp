#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/files.hpp"
#include "tools/shell/shell.hpp"
#include "workspace/outline.hpp"

namespace automata {
namespace {

// The words, and whatever stands between quotes on one line, that could be paths.
std::vector<std::string> possible_paths(std::string_view given) {
  constexpr std::size_t kMaxPaths = 100;
  constexpr std::size_t kLongest = 1024;
  const std::string text =
      replace_all(replace_all(replace_all(given, "${HOME}", "~"), "$HOME", "~"), "‘", "'");
  std::vector<std::string> paths;
  const auto add = [&](const std::string& word) {
    const bool is_path = contains(word, "/") || word == "~" || word.starts_with('.');
    if (is_path && word.size() <= kLongest && std::ranges::count(paths, word) == 0) paths.push_back(word);
  };
  for (std::size_t at = 0; at < text.size() && paths.size() < kMaxPaths;) {
    const std::size_t end = std::min(text.find_first_of(" \t\n\"'`:;,=<>|&()[]", at), text.size());
    if (at > 0 && (text[at - 1] == '"' || text[at - 1] == '\'')) {
      const std::string quoted = text.substr(at, std::min(text.find_first_of("\"'\n", at) - at, kLongest));
      add(quoted.substr(0, quoted.find("’")));
    }
    const std::string word = text.substr(at, end - at);
    add(word.substr(0, word.find("’")));
    at = end + 1;
  }
  return paths;
}

// `counts` is asked about each hidden path.
template <class Test>
std::string first_hidden_path(const SandboxPolicy& policy, std::string_view text, const Test& counts) {
  for (const std::string& word : possible_paths(text)) {
    const bool from_home = word == "~" || word.starts_with("~/");
    const fs::path path =
        real_path(from_home ? home_directory() / ("." + word.substr(1)) : policy.directory / word);
    if (policy.access_at(path) != PathRule::Access::hidden) continue;
    // No setting opens our own directories.
    const bool is_ours =
        is_within(path, real_path(data_directory())) || is_within(path, real_path(config_directory()));
    if (!is_ours && counts(path)) return word;
  }
  return "";
}

}  // namespace

std::string hint_on_what_is_closed(const CommandSandbox& sandbox, std::string_view command,
                                   std::string_view output, bool failed) {
  const SandboxPolicy& policy = sandbox.policy;
  if (policy.rules.empty()) return "";
  std::error_code ignored;
  // Tools print the directories above the project in passing, and a command that went well may list any.
  // In YAML, as in the reports of test runners, a lone "~" is null.
  std::string path = first_hidden_path(policy, replace_all(output, ": ~\n", "\n"), [&](const fs::path& real) {
    return failed ? fs::exists(real, ignored) && !is_within(policy.directory, real)
                  : fs::is_regular_file(real, ignored);
  });
  if (path.empty())
    path = first_hidden_path(policy, command,
                             [&](const fs::path& real) { return failed || fs::exists(real, ignored); });
  std::vector<std::string> hints;
  if (!path.empty()) hints.push_back(prompt("command.closed", fmt::arg("path", escape_invalid_utf8(path))));
  const auto variable = std::ranges::find_if(sandbox.withheld, [&](const std::string& name) {
    return mentions(command, name) || (failed && mentions(output, name));
  });
  if (variable != sandbox.withheld.end())
    hints.push_back(prompt("command.withheld", fmt::arg("name", *variable)));
  return join(hints, "\n");
}

}  // namespace automata
