#include "front/web/profiles.hpp"

#include <algorithm>

#include "assistant/tools/agent_tools.hpp"
#include "automata/error.hpp"

namespace automata::web {

Settings Profiles::load(const std::string& profile, const Approver& approve) const {
  SettingsRequest request = request_;
  request.profile = profile;
  request.approve = approve;
  Settings settings = load_settings(request);
  settings.program = first_.program;
  return is_daemon_ ? with_assistant_tools(std::move(settings)) : settings;
}

Settings Profiles::load_or_first(const std::string& profile) const {
  try {
    return load(profile);
  } catch (const UsageError&) {
    return first_;
  }
}

std::vector<Settings> Profiles::places() const {
  std::vector<Settings> places;
  const auto add = [&](const std::filesystem::path& workdir, const std::string& profile) {
    const auto is_same = [&](const Settings& known) {
      return known.workdir == workdir && known.profile == profile;
    };
    if (std::ranges::none_of(places, is_same)) places.push_back({.workdir = workdir, .profile = profile});
  };
  std::vector<std::string> names = first_.profiles;
  names.emplace_back();
  for (const std::string& name : names) {
    add(first_.workdir, name);
    add(load_or_first(name).workdir, name);
  }
  return places;
}

}  // namespace automata::web
