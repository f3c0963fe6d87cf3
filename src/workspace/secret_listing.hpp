#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workspace/secret_values.hpp"

namespace automata {

struct ListedValue {
  ValueSpan value;
  /// Only a diff's sign, a line's number or a path stands before its key.
  bool is_whole_line = false;
};

/// The assignments in those lines of a command's output that may come from a secret file: all, if the command
/// names one; else those in a diff of one, or that begin with its path, as grep prints them.
std::vector<ListedValue> find_listed(std::string_view output, std::string_view command,
                                     const std::vector<std::string>& patterns);

}  // namespace automata
