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

}  // namespace

std::vector<ListedValue> find_listed(std::string_view output, std::string_view command,
                                     const std::vector<std::string>& patterns) {
  const bool is_named = may_print_secret_file(command, patterns);
  bool is_in_diff = false;
  std::vector<ListedValue> listed;
  for (std::string_view line : split_lines(output)) {
    line = trim_end(line);
    if (line.starts_with("diff "))
      is_in_diff = matches_secret_files(patterns, line.substr(line.rfind(' ') + 1));
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    const std::size_t colon = line.find(':');
    const bool has_path = colon < equals && matches_secret_files(patterns, line.substr(0, colon));
    if (!is_named && !is_in_diff && !has_path) continue;

    const std::string_view head = trim_end(line.substr(0, equals));
    const std::size_t key =
        std::find_if_not(head.rbegin(), head.rend(), is_variable_byte).base() - head.begin();
    std::string_view before = line.substr(0, key);
    if (has_path && colon < key) before.remove_prefix(colon);
    consume(before, kByteOrderMark);
    if (before.ends_with("export ")) before.remove_suffix(std::string_view("export ").size());
    const bool is_whole_line = before.find_first_not_of("+-<>#:0123456789 \t") == std::string_view::npos &&
                               ascii_lower(head.substr(key)) != head.substr(key) && line[head.size()] == '=';
    const std::vector<ValueSpan> values = find_values(line.substr(key));
    if (values.empty() || values.front().key.empty()) continue;
    listed.push_back({values.front(), is_whole_line});
    listed.back().value.offset += line.data() - output.data() + key;
  }
  return listed;
}

}  // namespace automata
