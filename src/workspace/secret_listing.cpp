#include "workspace/secret_listing.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "workspace/secret_finder.hpp"

namespace automata {
namespace {

bool may_print_secret_file(std::string_view command, const std::vector<std::string>& patterns) {
  std::string_view previous;
  while (!command.empty()) {
    const std::string_view word = command.substr(0, command.find_first_of(" \t\n\"'`;|&<>()=:,*"));
    command.remove_prefix(std::min(word.size() + 1, command.size()));
    if (word.empty()) continue;
    // These load the file for a program, whose output is its own.
    if (!is_among(previous, ". source --env-file") && matches_secret_files(patterns, word)) return true;
    previous = word;
  }
  return false;
}

bool is_variable_byte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; }

constexpr std::string_view kLinePrefixBytes = "+-<>#:0123456789 \t";

}  // namespace

std::vector<std::string_view> listed_lines(std::string_view output, std::string_view command,
                                           const std::vector<std::string>& patterns) {
  const bool is_named = !output.empty() && may_print_secret_file(command, patterns);
  bool is_in_diff = false;
  std::vector<std::string_view> lines;
  for (std::string_view line : split_lines(output)) {
    line = trim_end(line);
    if (line.starts_with("diff "))
      is_in_diff = matches_secret_files(patterns, line.substr(line.rfind(' ') + 1));
    const std::size_t colon = line.find_first_of(": =");
    if (colon < line.size() && line[colon] == ':' && matches_secret_files(patterns, line.substr(0, colon))) {
      lines.push_back(line.substr(colon + 1));
    } else if (is_named || is_in_diff) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::vector<std::string_view> readings_of(std::string_view line) {
  constexpr std::size_t kLongestPrefix = 40;
  consume(line, kByteOrderMark);
  const std::size_t prefix =
      std::min({line.find_first_not_of(kLinePrefixBytes), line.size(), kLongestPrefix});
  std::vector<std::string_view> readings = {line};
  for (std::size_t at = 1; at <= prefix; ++at) {
    if (!is_variable_byte(line[at - 1])) readings.push_back(line.substr(at));
  }
  return readings;
}

std::optional<ListedValue> listed_value(std::string_view line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  const std::string_view head = trim_end(line.substr(0, equals));
  const std::size_t key =
      std::find_if_not(head.rbegin(), head.rend(), is_variable_byte).base() - head.begin();
  std::vector<ValueSpan> values = find_values(line.substr(key));
  if (values.empty() || values.front().key.empty()) return std::nullopt;
  values.front().offset += key;

  std::string_view before = line.substr(0, key);
  consume(before, kByteOrderMark);
  if (before.ends_with("export ")) before.remove_suffix(std::string_view("export ").size());
  const bool has_capitals = ascii_lower(head.substr(key)) != head.substr(key);
  return ListedValue{values.front(), before.find_first_not_of(kLinePrefixBytes) == std::string_view::npos &&
                                         has_capitals && head.size() == equals};
}

}  // namespace automata
