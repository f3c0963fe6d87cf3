#include "mcp/surroundings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "net/url.hpp"
#include "os/files.hpp"
#include "os/process/programs.hpp"
#include "workspace/variables.hpp"

namespace automata::mcp {
namespace {

std::string program_of(const McpServer& server, const Surroundings& around) {
  const std::string& command = server.command;
  const char* remedy = contains(command, " ") ? "Put only the program in `command`, and the rest in `args`."
                                              : "Install it, or correct `command`.";
  if (contains(command, "/")) {
    // Links stay as they are: by its link, the Python of a virtual environment finds its packages.
    const fs::path program = fs::absolute(server.cwd / command);
    std::error_code ignored;
    if (fs::is_regular_file(program, ignored)) return program;
    throw Error(fmt::format("There is no program {}. {}", program.lexically_normal().string(), remedy));
  }
  if (server.env.contains("PATH")) return command;
  if (const auto program = find_program_outside(command, around.writable)) return *program;
  if (const auto program = find_program(command)) {
    throw Error(fmt::format(
        "{} is in a directory that the agent can write. To run it all the same, give that path as "
        "`command`.",
        program->string()));
  }
  throw Error(fmt::format("There is no program \"{}\" on PATH. {}", command, remedy));
}

}  // namespace

Launch launch_of(const McpServer& server, const Surroundings& around) {
  std::error_code ignored;
  if (!server.cwd.empty() && !fs::is_directory(server.cwd, ignored))
    throw Error(fmt::format("There is no directory {}. Make it, or correct `cwd`.", server.cwd.string()));
  const Environment ours = current_environment();
  Environment theirs = ours;
  std::erase_if(theirs, [&](const auto& variable) {
    if (is_proxy_variable(variable.first)) return false;
    return std::ranges::count(around.key_variables, variable.first) > 0 ||
           !is_harmless_variable(variable.first, variable.second);
  });
  theirs["PATH"] = path_outside(theirs["PATH"], around.writable);  // As npx calls node by name.
  for (const char* name : {"DYLD_LIBRARY_PATH", "LD_LIBRARY_PATH", "NODE_PATH", "PYTHONPATH", "RUBYLIB"}) {
    if (theirs.contains(name)) theirs[name] = directories_outside(theirs[name], around.writable);
  }
  for (const auto& [name, value] : server.env) theirs[name] = expand_variables(value, ours);

  Launch launch{.argv = {program_of(server, around)}, .environment = std::move(theirs)};
  launch.argv.insert(launch.argv.end(), server.args.begin(), server.args.end());
  return launch;
}

Headers headers_of(const McpServer& server) {
  const Environment ours = current_environment();
  Headers headers;
  for (const auto& [name, value] : server.headers)
    headers.emplace_back(name, trim(expand_variables(value, ours)));
  return headers;
}

bool is_local(const McpServer& server) {
  const std::optional<Url> url = parse_url(server.url);
  return !url || url->is_loopback();
}

fs::path root_for(const McpServer& server, const Surroundings& around) {
  // The official filesystem server, for one, would drop the directories of its arguments for our root.
  const bool has_directories = std::ranges::any_of(server.args, [&](const std::string& argument) {
    std::error_code ignored;
    return argument.starts_with('~') ||
           (!argument.empty() && fs::is_directory(server.cwd / argument, ignored));
  });
  return is_local(server) && !has_directories ? around.directory : fs::path();
}

std::string expand_variables(std::string_view text, const Environment& variables) {
  std::string expanded;
  while (!text.empty()) {
    const std::size_t end = text.starts_with("${") ? text.find('}') : std::string_view::npos;
    if (consume(text, "$${")) {
      expanded += "${";
    } else if (end == std::string_view::npos) {
      expanded += text.front();
      text.remove_prefix(1);
    } else {
      const std::string_view inside = text.substr(2, end - 2);
      const std::size_t fallback = inside.find(":-");
      const std::string name(inside.substr(0, fallback));
      const bool is_set = variables.contains(name);
      if (fallback != std::string_view::npos && (!is_set || variables.at(name).empty())) {
        expanded += inside.substr(fallback + 2);
      } else if (is_set) {
        expanded += variables.at(name);
      } else {
        throw Error(fmt::format(
            "Its settings use ${{{0}}}, which is not set. Set it, or write ${{{0}:-default}}.", name));
      }
      text.remove_prefix(end + 1);
    }
  }
  return expanded;
}

}  // namespace automata::mcp
