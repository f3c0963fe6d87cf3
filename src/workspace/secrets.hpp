#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace automata {

/// What neither commands nor file tools may see, as real paths that exist: our data and settings, and the
/// dot-files of the home folder, where programs keep their keys. Toolchains stay in sight.
std::vector<std::filesystem::path> secret_paths();

/// Whether a variable's name says that it holds a key, a token or a password.
bool is_secret_variable(std::string_view name);

}  // namespace automata
