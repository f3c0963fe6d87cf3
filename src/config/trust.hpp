#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/draft.hpp"

namespace automata {

/// What `with` may do that `without` may not, a line each: start programs, loosen the sandbox, reach outside
/// `directory` or send data away.
std::vector<std::string> added_permissions(const SettingsDraft& without, const SettingsDraft& with,
                                           const std::filesystem::path& directory);

bool is_trusted(const SettingsFile& file);
void remember_trust(const SettingsFile& file);

}  // namespace automata
