#include "tools/command_policy.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/memory_files.hpp"
#include "os/files.hpp"
#include "workspace/secrets.hpp"

namespace automata {
namespace {

using Access = PathRule::Access;

// Apart from the user's own caches, whose content later runs outside the sandbox.
fs::path sandbox_cache() { return real_path(private_folder(cache_folder() / "sandbox")); }

bool holds_password(std::string_view value) {
  const std::size_t scheme_end = value.find("://");
  const std::string_view authority =
      scheme_end == std::string_view::npos ? "" : split(value.substr(scheme_end + 3), '/').front();
  return contains(authority, "@");
}

void add_rule(SandboxPolicy& policy, const fs::path& path, Access access) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (!missing) policy.rules.push_back({real, access});
}

// A link's target is wherever a command last pointed it, so it must not open up anything.
void add_rule_unless_link(SandboxPolicy& policy, const fs::path& path, Access access) {
  if (real_path(path) == path) add_rule(policy, path, access);
}

Access access_at(const SandboxPolicy& policy, const fs::path& path) {
  PathRule deepest{.path = "/"};
  for (const PathRule& rule : policy.rules) {
    if (is_within(path, rule.path) && is_within(rule.path, deepest.path)) deepest = rule;
  }
  return deepest.access;
}

// The working folder's own, else the one that is activated, else the one beside `workdir`.
std::optional<fs::path> python_environment(const Settings& settings, const Workspace& workspace) {
  std::vector<fs::path> places = {workspace.root() / ".venv", workspace.root() / "venv"};
  if (const std::string activated = environment_variable("VIRTUAL_ENV"); !activated.empty()) {
    places.emplace_back(activated);
  } else if (workspace.needs_own_folder()) {
    const fs::path project = real_path(settings.workdir).parent_path();
    places.insert(places.end(), {project / ".venv", project / "venv"});
  }
  for (const fs::path& place : places) {
    std::error_code ignored;
    if (fs::exists(place / "pyvenv.cfg", ignored)) return place;
  }
  return std::nullopt;
}

// The sockets of D-Bus, Docker and the SSH agent are there, and would do anything that they were asked.
void hide_system_sockets(SandboxPolicy& policy) {
  add_rule(policy, "/run", Access::hidden);
  for (const char* needed : {"/run/current-system", "/run/opengl-driver"})
    add_rule_unless_link(policy, needed, Access::read);
  if (is_within(real_path("/etc/resolv.conf"), "/run")) add_rule(policy, "/etc/resolv.conf", Access::read);
}

void open_folders(const Settings& settings, const Workspace& workspace, SandboxPolicy& policy) {
  const fs::path& root = workspace.root();
  for (const std::string& name : workspace.shared_names())
    add_rule_unless_link(policy, root.parent_path() / name, Access::read);
  add_rule(policy, root, Access::write);
  add_rule(policy, sandbox_cache(), Access::write);
  for (const fs::path& folder : settings.sandbox_writable)
    add_rule_unless_link(policy, folder, Access::write);
}

void lock_what_steers_us(const Settings& settings, const Workspace& workspace, SandboxPolicy& policy) {
  const fs::path& root = workspace.root();
  // With a rule of its own, .git cannot be renamed.
  add_rule_unless_link(policy, root / ".git", fs::is_directory(root / ".git") ? Access::write : Access::read);
  for (const char* name : {".git/config", ".git/hooks"})
    add_rule_unless_link(policy, root / name, Access::read);
  for (const std::string& path : workspace.protection().locked_paths())
    add_rule_unless_link(policy, root / path, Access::read);
  const auto is_opened = [&, writable = workspace.writable_folders()](const fs::path& path) {
    return std::ranges::any_of(writable, std::bind_front(is_within, real_path(path)));
  };
  for (const fs::path& path : settings.sources) {
    if (is_opened(path)) add_rule(policy, path, Access::read);
  }
  if (is_opened(cache_folder())) add_rule(policy, cache_folder(), Access::read);
  // Made first, since only what exists can be hidden.
  for (const fs::path& ours : {data_folder(), config_folder()}) {
    if (is_opened(ours)) add_rule(policy, private_folder(ours), Access::hidden);
  }
}

void hide_memory(const MemorySettings& memory, SandboxPolicy& policy) {
  if (memory.path.empty()) return;  // The data folder is hidden as a whole.
  std::vector<fs::path> files = memory_store_files(memory);
  fs::path folder = files.front().parent_path();
  std::error_code ignored;
  if (access_at(policy, folder) == Access::write) {
    // Only what exists can be hidden, and SQLite would play back a journal that a command had made. To SQLite
    // an empty file is none. One that exists is not opened, as closing it would drop SQLite's locks.
    fs::create_directories(folder);
    for (const fs::path& file : files) {
      if (fs::exists(fs::symlink_status(file))) continue;
      open_for_append(file);
      fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
    }
    // With a rule of its own, a folder cannot be renamed from under the store.
    while (folder.has_relative_path() && access_at(policy, folder.parent_path()) == Access::write) {
      if (access_at(policy, folder) == Access::write) policy.rules.push_back({folder, Access::write});
      folder = folder.parent_path();
    }
  }
  if (memory.path != files.front()) files.push_back(memory.path);
  for (const fs::path& file : files) {
    if (fs::is_regular_file(fs::symlink_status(file, ignored)) && access_at(policy, file) != Access::hidden)
      policy.rules.push_back({file, Access::hidden});
  }
}

}  // namespace

SandboxPolicy command_policy(const Settings& settings, const Workspace& workspace,
                             const fs::path& temporary) {
  const fs::path& root = workspace.root();
  SandboxPolicy policy{.folder = root, .temporary = temporary, .network = commands_have_network(settings)};
  hide_system_sockets(policy);
  open_folders(settings, workspace, policy);
  lock_what_steers_us(settings, workspace, policy);
  for (const fs::path& secret : secret_paths()) {
    if (secret != root && std::ranges::count(settings.sandbox_writable, secret) == 0)
      add_rule(policy, secret, Access::hidden);
  }
  // It is readable already, but would vanish with the rest of /tmp under bubblewrap.
  if (const auto python = python_environment(settings, workspace);
      python && access_at(policy, *python) == Access::read)
    add_rule_unless_link(policy, *python, Access::read);
  const fs::path& tls_key = settings.edge.tls_key;
  if (!tls_key.empty() && access_at(policy, real_path(tls_key)) != Access::hidden)
    add_rule(policy, tls_key, Access::hidden);
  hide_memory(settings.memory, policy);
  return policy;
}

Environment command_environment(const Settings& settings, const Workspace& workspace, bool sandboxed) {
  Environment variables = current_environment();
  variables.erase(settings.api_key_env);
  variables.erase(settings.speech.api_key_env);
  // An editor that did nothing would let `git rebase -i` go ahead, so it fails instead.
  for (const char* editor : {"EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR"})
    variables[editor] = "false";
  for (const char* pager : {"PAGER", "GIT_PAGER", "MANPAGER"}) variables[pager] = "cat";
  variables["GIT_TERMINAL_PROMPT"] = "0";
  variables.erase("GIT_ASKPASS");
  variables["SSH_ASKPASS_REQUIRE"] = "never";
  variables["DEBIAN_FRONTEND"] = "noninteractive";
  variables["TERM"] = "dumb";
  variables["NO_COLOR"] = "1";
  variables["MPLBACKEND"] = "Agg";
  variables["PYTHONUNBUFFERED"] = "1";
  variables["PWD"] = workspace.root();
  if (const auto python = python_environment(settings, workspace)) {
    variables["VIRTUAL_ENV"] = *python;
    variables["PATH"] = (*python / "bin").string() + ":" + variables["PATH"];
  }
  if (!sandboxed) return variables;

  std::erase_if(variables, [&](const auto& variable) {
    const bool is_way_out =
        commands_have_network(settings) && ascii_lower(variable.first).ends_with("_proxy");
    return is_secret_variable(variable.first) || (holds_password(variable.second) && !is_way_out);
  });
  const fs::path cache = sandbox_cache();
  variables["XDG_CACHE_HOME"] = cache;
  for (const char* name :
       {"CCACHE_DIR", "GOCACHE", "MPLCONFIGDIR", "PIP_CACHE_DIR", "UV_CACHE_DIR", "npm_config_cache"}) {
    variables[name] = cache / ascii_lower(name);
  }
  // Without a network, the user's own downloads are the only ones to be had.
  if (commands_have_network(settings)) {
    for (const char* name : {"CARGO_HOME", "CONDA_PKGS_DIRS", "GOPATH", "GRADLE_USER_HOME"})
      variables[name] = cache / ascii_lower(name);
  }
  return variables;
}

}  // namespace automata
