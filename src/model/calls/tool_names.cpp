#include "model/calls/tool_names.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/names.hpp"

namespace automata {

const ToolSpec* find_tool(std::string_view name, const std::vector<ToolSpec>& tools, bool repair) {
  const auto only = [&](const auto& fits) -> const ToolSpec* {
    return std::ranges::count_if(tools, fits) == 1 ? &*std::ranges::find_if(tools, fits) : nullptr;
  };
  for (const std::string& exact : {std::string(name), canonical_tool_name(name)}) {
    if (const ToolSpec* found = only([&](const ToolSpec& tool) { return tool.name == exact; })) return found;
  }
  constexpr std::size_t kLongestName = 128;
  if (!repair || name.size() > kLongestName) return nullptr;

  name = trim(name.substr(0, name.find('<')));
  consume(name, "functions.");
  const std::string plain = canonical_tool_name(snake_case(name));
  if (const ToolSpec* found = only([&](const ToolSpec& tool) { return snake_case(tool.name) == plain; }))
    return found;
  return only([&](const ToolSpec& tool) {
    constexpr std::size_t kShortestForTypos = 6;
    return tool.name.starts_with(plain + "_") ||
           (plain.starts_with(tool.name) && tool.name.ends_with("_dir")) ||
           (plain.size() >= kShortestForTypos && edit_distance(plain, tool.name) == 1);
  });
}

std::string snake_case(std::string_view name) {
  std::string result;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && !result.empty() && result.back() >= 'a' && result.back() <= 'z')
      result += '_';
    result += letter == '-' || letter == ' ' ? '_' : letter;
  }
  return ascii_lower(result);
}

}  // namespace automata
