#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace automata {

using Environment = std::map<std::string, std::string>;

Environment current_environment();

/// Empty when unset.
std::string environment_variable(const std::string& name);

std::filesystem::path home_directory();
/// The one in the list of accounts, whatever $HOME says.
std::filesystem::path account_home_directory();

// Our own directories under the XDG ones. They may not exist yet.
std::filesystem::path data_directory();
std::filesystem::path config_directory();
std::filesystem::path cache_directory();

/// "ja" or "en", by the locale's variables.
std::string system_language();

/// The command that installs a system package here.
std::string install_command(std::string_view package);

}  // namespace automata
