#include "workspace/home.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "workspace/generated.hpp"

namespace automata {
namespace {

// A service's account may have such a home, and a link may lead there. No command could run without them.
bool belongs_to_system(const fs::path& path) {
  if (is_among(path.native(),
               "/ /tmp /var /var/tmp /opt /mnt /media /Volumes /private /private/tmp /private/var"))
    return true;
  return is_among(std::next(path.begin())->native(),
                  "usr bin sbin lib lib64 etc dev proc sys run nix gnu snap System Library Applications") ||
         is_within(path, "/opt/homebrew");
}

// An unreadable path needs no rule, and under bubblewrap each rule costs a mount.
bool is_inaccessible(const fs::path& path) {
  struct stat status{};
  return ::access(path.c_str(), R_OK) != 0 && ::access(path.c_str(), X_OK) != 0 &&
         ::stat(path.c_str(), &status) == 0 && status.st_uid != ::getuid();
}

void close_directory(Homes& homes, const fs::path& path) {
  if (is_within_any(path, homes.closed) && real_path(path) == path) return;
  const auto real = resolve_links(path);
  if (real && !belongs_to_system(real->path) && !is_within_any(real->path, homes.closed))
    homes.closed.push_back(real->path);
}

// Only the local ones, since listing a directory service can take seconds.
void close_homes_of_accounts(Homes& homes) {
  constexpr std::int64_t kFirstUser = 1000;
  constexpr std::int64_t kFirstService = 60000;
  const std::string accounts = read_file_head("/etc/passwd", 1 << 20).value_or("");
  for (const std::string_view line : split(accounts, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    const std::int64_t id = fields.size() > 5 ? leading_number(fields[2]) : 0;
    if (id >= kFirstUser && id < kFirstService && !is_within_any(fields[5], homes.closed))
      close_directory(homes, fields[5]);
  }
}

void scan_home(const fs::path& home, Homes& homes) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(home, ignored)) {
    const bool is_dot_file = is_home_dot_file(entry.path().filename().native());
    if (!entry.is_symlink(ignored)) {
      if (is_dot_file) homes.dot_files.push_back(entry);
      continue;
    }
    const auto real = resolve_links(entry);
    if (!real) continue;
    homes.links.push_back(real->links.front());
    if (belongs_to_system(real->path) || is_within(home, real->path)) continue;
    close_directory(homes, real->path);
    if (is_dot_file) homes.dot_files.push_back(real->path);
  }
}

}  // namespace

Homes find_homes() {
  Homes homes;
  for (const char* directory : {"/home", "/Users", "/root", "/var/root", "/mnt/c/Users"}) {
    if (const auto real = resolve_links(directory); real && !is_inaccessible(real->path))
      add_once(homes.closed, real->path);
  }
  close_homes_of_accounts(homes);
  for (const fs::path& home : {home_directory(), account_home_directory()}) {
    if (const auto real = resolve_links(home)) add_once(homes.own, real->path);
  }
  for (const fs::path& home : homes.own) {
    close_directory(homes, home);
    scan_home(home, homes);
  }
  for (const fs::path& ours : {config_directory(), data_directory()})
    close_directory(homes, ours.parent_path());
  return homes;
}

bool is_home_dot_file(std::string_view name) {
  // A file that was set aside has a name that nothing runs.
  if (name.ends_with(".blocked") || is_generated_directory(name)) return false;
  return name.starts_with('.') || name == "Library" || name == "snap";
}

std::vector<fs::path> key_paths(const Homes& homes) {
  std::vector<fs::path> paths = {data_directory(), config_directory(), "/etc/shadow", "/etc/gshadow",
                                 "/etc/ssl/private"};
  for (const fs::path& home : homes.own) {
    for (const char* name :
         {".ssh", ".gnupg", ".aws", ".netrc", ".git-credentials", ".config/gh", ".config/git/credentials",
          ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".gradle/gradle.properties",
          ".m2/settings.xml", ".docker/config.json", ".local/share/uv/credentials"}) {
      paths.push_back(home / name);
    }
  }
  std::vector<fs::path> existing;
  for (const fs::path& path : paths) {
    if (const auto real = resolve_links(path);
        real && !is_within(real->path, "/dev") && !is_inaccessible(real->path))
      existing.push_back(real->path);
  }
  return existing;
}

std::vector<fs::path> start_up_paths(const fs::path& home) {
  std::vector<fs::path> paths;
  for (const char* name : {"bin", "Applications", "Library/LaunchAgents", ".local/bin",
                           ".local/share/applications", ".local/share/systemd", ".config/autostart",
                           ".config/environment.d", ".config/fish", ".config/git", ".config/systemd"}) {
    paths.push_back(home / name);
  }
  if (const fs::path zsh = environment_variable("ZDOTDIR"); zsh.is_absolute()) paths.push_back(zsh);
  return paths;
}

bool is_within_any(const fs::path& path, const std::vector<fs::path>& directories) {
  return std::ranges::any_of(directories,
                             [&](const fs::path& directory) { return is_within(path, directory); });
}

}  // namespace automata
