#include "workspace/secrets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

// Listing what may be seen is safer than listing the places where keys might be.
std::vector<fs::path> toolchain_paths(const fs::path& home) {
  std::vector<fs::path> paths;
  for (const char* name : {".asdf",
                           ".bun",
                           ".cargo",
                           ".conda",
                           ".config/git",
                           ".gem",
                           ".ghcup",
                           ".gitconfig",
                           ".gradle",
                           ".julia",
                           ".local/bin",
                           ".local/include",
                           ".local/lib",
                           ".local/pipx",
                           ".local/share/fonts",
                           ".local/share/mise",
                           ".local/share/pipx",
                           ".local/share/uv",
                           ".m2",
                           ".nvm",
                           ".opam",
                           ".pyenv",
                           ".rbenv",
                           ".rustup",
                           ".sdkman",
                           ".virtualenvs",
                           ".volta",
                           "Library/Developer",
                           "Library/Fonts",
                           "Library/Python"}) {
    paths.push_back(real_path(home / name));  // Often a link into a hidden folder of dot-files.
  }
  const std::string search_path = environment_variable("PATH");
  for (const std::string_view entry : split(search_path, ':')) {
    const fs::path folder = real_path(entry.empty() ? "/" : entry);
    if (!is_within(folder, home) || folder == home) continue;
    // Programs in NAME/bin need NAME/lib.
    const fs::path prefix = folder.parent_path();
    const bool own_prefix = folder.filename() == "bin" && prefix != home && prefix != home / ".local" &&
                            prefix != home / ".config";
    paths.push_back(own_prefix ? prefix : folder);
  }
  std::erase_if(paths, [](const fs::path& path) {
    std::error_code ignored;
    return !fs::exists(path, ignored);
  });
  return paths;
}

void hide_all_but(const fs::path& path, const std::vector<fs::path>& shown, std::vector<fs::path>& hidden) {
  std::error_code ignored;
  if (std::ranges::count(shown, path) > 0 || fs::is_symlink(path, ignored)) return;
  if (std::ranges::none_of(shown, [&](const fs::path& kept) { return is_within(kept, path); })) {
    hidden.push_back(path);
    return;
  }
  for (const auto& entry : fs::directory_iterator(path, ignored)) hide_all_but(entry, shown, hidden);
}

}  // namespace

std::vector<fs::path> secret_paths() {
  const fs::path home = real_path(home_folder());
  const std::vector<fs::path> shown = toolchain_paths(home);
  std::vector<fs::path> hidden;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(home, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "Library" || name == "snap") hide_all_but(entry, shown, hidden);
  }
  // These may be links, or lie inside a toolchain or outside the home folder.
  std::vector<fs::path> named = {data_folder(), config_folder(), "/etc/shadow", "/etc/gshadow",
                                 "/etc/ssl/private"};
  for (const char* name : {".ssh", ".gnupg", ".aws", ".netrc", ".git-credentials", ".config/gh",
                           ".config/git/credentials", ".cargo/credentials", ".cargo/credentials.toml",
                           ".gem/credentials", ".gradle/gradle.properties", ".m2/settings.xml"}) {
    named.push_back(home / name);
  }
  for (const fs::path& path : named) {
    const fs::path real = fs::canonical(path, ignored);
    const auto covers = [&](const fs::path& known) { return is_within(real, known); };
    if (!real.empty() && !is_within(real, "/dev") && std::ranges::none_of(hidden, covers))
      hidden.push_back(real);
  }
  return hidden;
}

bool is_secret_variable(std::string_view name) {
  const std::string lower = ascii_lower(name);
  const auto is_secret_word = [](std::string_view word) {
    return word.ends_with("key") || word.ends_with("keys") || word.ends_with("token") ||
           contains(word, "secret") || contains(word, "passw") || contains(word, "credential") ||
           word == "auth" || word == "pass" || word == "pat";
  };
  // These settings for git may hold a token, and git fails if only a part of them is there.
  if (lower == "git_config_count" || lower.starts_with("git_config_value_")) return true;
  return lower.ends_with("_pwd") || std::ranges::any_of(split(lower, '_'), is_secret_word);
}

}  // namespace automata
