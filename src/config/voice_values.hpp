#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "config/value.hpp"

// The values of [edge] and [speech] that need more than a type.
namespace automata {

/// Empty for none.
std::filesystem::path read_optional_path(const SettingValue& value);

std::chrono::seconds read_watch_interval(const SettingValue& value);

/// Empty, "auto", or a code such as "ja" or "en-gb".
std::string read_spoken_language(const SettingValue& value);

/// A name, or the number of one.
std::string read_voice(const SettingValue& value);

}  // namespace automata
