#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/draft.hpp"
#include "config/keys.hpp"
#include "config/mcp_tables.hpp"
#include "config/text_file.hpp"

namespace automata {
namespace {

toml::table parse_toml(const SettingsFile& file) {
  try {
    return toml::parse(file.text);
  } catch (const toml::parse_error& error) {
    const std::size_t number = error.source().begin.line;
    const auto lines = split_lines(file.text);
    const std::string_view line = number - 1 < lines.size() ? trim(lines[number - 1]) : "";
    const bool typographic = fold_width(line) != line || contains(line, "“") || contains(line, "”");
    throw UsageError(fmt::format(
        "{}:{}: {}\n    {}{}", file.path.string(), number, error.description(), utf8_head(line, 200),
        typographic ? "\nOutside of text, use ASCII spaces, quotes and signs." : ""));
  }
}

SettingsSection read_section(const toml::table& table, SettingsFile& file) {
  const auto keys = settings_keys();
  SettingsSection section;
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    const SettingValue value(node, name, file.path);
    if (const auto known = keys.find(name); known != keys.end()) {
      section.push_back(known->second(value));
    } else if (name == "mcp") {
      std::ranges::move(read_mcp_tables(node, file), std::back_inserter(section));
    } else if (name == "default_profile") {
      file.warnings.push_back(value.place() +
                              ": `default_profile` is ignored here. Move it above the profiles.");
    } else {
      file.warnings.push_back(fmt::format("{}: unknown key `{}` is ignored. The nearest known one is `{}`.",
                                          value.place(), name, closest(name, settings_key_names())));
    }
  }
  return section;
}

}  // namespace

SettingsFile read_settings_file(const std::filesystem::path& path) {
  SettingsFile file{.path = path, .text = read_text_file(path)};
  toml::table root = parse_toml(file);
  if (const toml::node* name = root.get("default_profile")) {
    file.default_profile = SettingValue(*name, "default_profile", path).text();
    root.erase("default_profile");
  }
  if (const toml::node* profiles = root.get("profiles")) {
    constexpr auto kExpected = "written as [profiles.NAME]";
    if (!profiles->is_table()) SettingValue(*profiles, "profiles", path).reject(kExpected);
    for (const auto& [name, profile] : *profiles->as_table()) {
      if (!profile.is_table()) SettingValue(profile, name.str(), path).reject(kExpected);
      file.profiles.emplace(name.str(), read_section(*profile.as_table(), file));
    }
    root.erase("profiles");
  }
  file.top = read_section(root, file);
  return file;
}

std::vector<std::string> settings_key_names() {
  std::vector<std::string> names = {"default_profile", "profiles", "mcp"};
  for (const auto& [name, reader] : settings_keys()) names.push_back(name);
  return names;
}

}  // namespace automata
