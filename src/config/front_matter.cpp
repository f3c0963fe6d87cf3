#include "config/front_matter.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

// People write prose after a key without quoting it, colons and all. As a block of text, that is good YAML.
std::string with_prose_as_blocks(std::string_view yaml) {
  std::string text;
  for (const std::string_view line : split_lines(yaml)) {
    const std::size_t colon = line.find(": ");
    const std::string_view value = colon == std::string_view::npos ? "" : trim(line.substr(colon + 1));
    const bool is_prose = !value.empty() && !contains(" \t#", line.substr(0, 1)) &&
                          !line.starts_with("name:") &&
                          (line.starts_with("argument-hint:") || !contains("\"'|>[{", value.substr(0, 1)));
    text += is_prose ? fmt::format("{}: >-\n {}\n", line.substr(0, colon), value) : std::string(line);
  }
  return text;
}

}  // namespace

MarkdownParts split_front_matter(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  const auto is_rule = [](std::string_view line) { return trim_end(line) == "---"; };
  if (lines.empty() || !is_rule(lines.front())) return {.body = std::string(text)};
  const auto closing = std::find_if(lines.begin() + 1, lines.end(), is_rule);
  if (closing == lines.end()) return {.body = std::string(text)};
  return {std::string(lines.front().end(), closing->begin()),
          std::string(trim(std::string_view(closing->end(), lines.back().end())))};
}

std::map<std::string, std::string> front_matter_fields(std::string_view yaml) {
  constexpr std::size_t kMaxFrontMatter = std::size_t{64} * 1024;
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // As text copied from a web page has.
  if (yaml.size() > kMaxFrontMatter)
    throw UsageError("the front matter is over the limit of 64 KiB. Shorten it.");
  try {
    std::map<std::string, std::string> fields;
    const YAML::Node top = YAML::Load(with_prose_as_blocks(replace_all(yaml, kNoBreakSpace, " ")));
    if (!top.IsMap()) return fields;
    for (const auto& field : top) {
      if (field.first.IsScalar() && field.second.IsScalar())
        fields.emplace(field.first.Scalar(), escape_invalid_utf8(trim(field.second.Scalar())));
    }
    return fields;
  } catch (const YAML::DeepRecursion&) {
    throw UsageError("the front matter is nested too deeply. It needs only a name and a description.");
  } catch (const YAML::Exception& error) {
    throw UsageError(fmt::format("the front matter is not YAML ({}). Correct it.", escape_strays(error.msg)));
  }
}

}  // namespace automata
