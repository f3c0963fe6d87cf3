#include "config/skills.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/files.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

// People write prose after a key without quoting it, colons and all. As a block of text, that is good YAML.
std::string with_prose_as_blocks(std::string_view yaml) {
  std::string text;
  for (const std::string_view line : split_lines(yaml)) {
    const std::size_t colon = line.find(": ");
    const std::string_view value = colon == std::string_view::npos ? "" : trim(line.substr(colon + 1));
    const bool is_prose = !value.empty() && !contains(" \t#", line.substr(0, 1)) &&
                          !line.starts_with("name:") && !contains("\"'|>[{", value.substr(0, 1));
    text += is_prose ? fmt::format("{}: >-\n {}\n", line.substr(0, colon), value) : std::string(line);
  }
  return text;
}

Skill read_skill_directory(const fs::path& directory) {
  constexpr std::size_t kMaxFrontMatter = std::size_t{64} * 1024;
  constexpr std::size_t kMaxName = 64;
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // As text copied from a web page has.
  const fs::path file = directory / kSkillFile;
  const auto fault = [&](std::string_view cause) {
    return UsageError(fmt::format("{}: {}", file.string(), cause));
  };
  Skill skill{.folder = real_path(directory)};
  if (!is_within(real_path(file), skill.folder))
    throw fault("this is a link out of its directory. Link the whole directory instead.");
  const std::string yaml = split_front_matter(read_text_file(file)).front_matter;
  if (yaml.size() > kMaxFrontMatter) throw fault("the front matter is over the limit of 64 KiB. Shorten it.");
  try {
    const YAML::Node fields = YAML::Load(with_prose_as_blocks(replace_all(yaml, kNoBreakSpace, " ")));
    const auto field = [&](const char* key) {
      const bool is_given = fields.IsMap() && fields[key] && fields[key].IsScalar();
      return is_given ? escape_invalid_utf8(trim(fields[key].Scalar())) : "";
    };
    skill.name = field("name").empty() ? escape_invalid_utf8(directory.filename().string()) : field("name");
    skill.description = field("description");
  } catch (const YAML::DeepRecursion&) {
    throw fault("the front matter is nested too deeply. It needs only a name and a description.");
  } catch (const YAML::Exception& error) {
    throw fault(fmt::format("the front matter is not YAML ({}). Correct it.", error.msg));
  }
  if (skill.description.empty())
    throw fault(
        "there is no description. Begin the file with the lines \"---\", \"description: ...\" and \"---\".");
  if (count_characters(skill.name) > kMaxName || contains(skill.name, "\n"))
    throw fault("the name must be one line of at most 64 characters.");
  return skill;
}

}  // namespace

SkillText split_front_matter(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  const auto is_rule = [](std::string_view line) { return trim_end(line) == "---"; };
  if (lines.empty() || !is_rule(lines.front())) return {.body = std::string(text)};
  const auto closing = std::find_if(lines.begin() + 1, lines.end(), is_rule);
  if (closing == lines.end()) return {.body = std::string(text)};
  return {std::string(lines.front().end(), closing->begin()),
          std::string(trim(std::string_view(closing->end(), lines.back().end())))};
}

void add_skills(const fs::path& directory, Settings& settings) {
  constexpr std::size_t kMaxSkills = 500;
  const fs::path top = directory / ".agents/skills";
  std::vector<fs::path> directories;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(top, ignored)) {
    if (fs::exists(entry.path() / kSkillFile, ignored)) directories.push_back(entry);
    if (directories.size() <= kMaxSkills) continue;
    settings.warnings.push_back(
        fmt::format("{} holds over {} skills, so none is used. Remove some.", top.string(), kMaxSkills));
    return;
  }
  std::ranges::sort(directories);
  for (const fs::path& found : directories) {
    try {
      Skill skill = read_skill_directory(found);
      if (std::ranges::count(settings.skills, skill.name, &Skill::name) > 0) continue;
      settings.sources.push_back(real_path(found / kSkillFile));
      settings.skills.push_back(std::move(skill));
    } catch (const UsageError& error) {
      settings.warnings.push_back(fmt::format("A skill is left out. {}", error.what()));
    }
  }
}

}  // namespace automata
