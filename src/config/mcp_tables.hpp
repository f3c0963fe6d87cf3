#pragma once

#include <toml++/toml.h>

#include "config/draft.hpp"

namespace automata {

/// Checks the value of the key `mcp`, and returns what its servers do to a draft. Warnings go to `file`.
SettingsSection read_mcp_tables(const toml::node& mcp, SettingsFile& file);

}  // namespace automata
