#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "automata/settings.hpp"

namespace automata {

inline constexpr std::string_view kSkillFile = "SKILL.md";

struct SkillText {
  std::string front_matter;  ///< Empty if there is none.
  std::string body;
};

SkillText split_front_matter(std::string_view text);

/// Adds the skills in `.agents/skills` of that directory, but for those whose name is taken. One that cannot
/// be read becomes a warning.
void add_skills(const std::filesystem::path& directory, Settings& settings);

}  // namespace automata
