#include "agent/aids/file_shape.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

std::vector<std::string> definitions_among(const std::vector<std::string_view>& lines) {
  std::vector<std::string> starts;
  for (const std::string_view line : lines) {
    if (!is_among(line.substr(0, line.find(' ')), "def class function export fn func")) continue;
    starts.emplace_back();
    starts.emplace_back(trim_end(line.substr(0, line.find_first_of("(:={\n"))));
  }
  if (!starts.empty()) starts.emplace_back();
  return starts;
}

// The first letter of each outermost line is enough to keep it from skipping one.
std::vector<std::string> outline_of(const std::vector<std::string_view>& lines) {
  std::vector<std::string> starts;
  for (const std::string_view line : lines) {
    if (!contains(" \t\n", line.substr(0, 1)))
      starts.emplace_back(line.substr(0, first_code_point(line).size));
  }
  starts.emplace_back();
  return starts;
}

}  // namespace

FileShape shape_to_keep(const SmallFile& file, const RequestReading& reading) {
  if (file.path.ends_with(".json"))
    return {.is_json = !contains(file.text, "// ") && !contains(file.text, "/*")};
  constexpr std::size_t kMostLines = 60;
  const std::vector<std::string_view> lines = split_lines(file.text);
  if (!is_code_file(file.path) || lines.size() > kMostLines || reading.speaks_of_removing ||
      contains(file.text, "```"))
    return {};
  const bool sets_a_value =
      !reading.speaks_of_a_fault && std::ranges::any_of(lines, [&](std::string_view line) {
        return contains(line, "=") &&
               std::ranges::count(reading.names, trim_end(line.substr(0, line.find('=')))) > 0;
      });
  return {.line_starts = sets_a_value ? outline_of(lines) : definitions_among(lines)};
}

}  // namespace automata
