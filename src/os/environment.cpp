#include "os/environment.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "os/files.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace automata {
namespace {

fs::path xdg_directory(const std::string& variable, std::string_view usual) {
  const fs::path named = environment_variable(variable);
  return (named.is_absolute() ? named : home_directory() / usual) / "local-automata";
}

}  // namespace

Environment current_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

fs::path home_directory() {
  const std::string home = environment_variable("HOME");
  return home.empty() ? account_home_directory() : fs::path(home);
}

fs::path account_home_directory() {
  passwd account{};
  passwd* found = nullptr;
  std::array<char, 16384> texts{};
  ::getpwuid_r(::getuid(), &account, texts.data(), texts.size(), &found);
  return found == nullptr ? "/" : account.pw_dir;
}

fs::path data_directory() { return xdg_directory("XDG_DATA_HOME", ".local/share"); }
fs::path config_directory() { return xdg_directory("XDG_CONFIG_HOME", ".config"); }
fs::path cache_directory() { return xdg_directory("XDG_CACHE_HOME", ".cache"); }

std::string system_language() {
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    const std::string locale = environment_variable(name);
    if (!locale.empty()) return locale.starts_with("ja") ? "ja" : "en";
  }
  return "en";
}

std::string install_command(std::string_view package) {
#ifdef __APPLE__
  return fmt::format("brew install {}", package);
#else
  return fmt::format("sudo apt-get install {}", package);
#endif
}

}  // namespace automata
