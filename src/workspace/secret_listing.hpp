#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/secret_values.hpp"

// Recognises a secret file's own lines in what a command prints.
namespace automata {

/// The lines that may come from a secret file: all, if the command names one; else those in a diff of one,
/// and those that begin with its path, as grep prints them. They are parts of `output`, without that path.
std::vector<std::string_view> listed_lines(std::string_view output, std::string_view command,
                                           const std::vector<std::string>& patterns);

/// The line, and what is left of it behind each of a diff's sign, a line's number and the like.
std::vector<std::string_view> readings_of(std::string_view line);

struct ListedValue {
  ValueSpan value;
  /// The line has the form of a dotenv file's, with only a diff's sign or a line's number before it.
  bool is_whole_line = false;
};

/// The line's first KEY=value.
std::optional<ListedValue> listed_value(std::string_view line);

}  // namespace automata
