#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace automata {

/// A remark such as "# ... rest unchanged ...", which stands where lines of the old text were.
struct Elision {
  std::string remark;
  int dropped_lines = 0;
  bool is_certain = false;  ///< It begins with an ellipsis. Any other may be a note on a deliberate deletion.
};

/// Judges by what `after` drops and by where its new comments stand, and not by their words, so it holds for
/// any language. `path` tells prose from code.
std::optional<Elision> find_elision(std::string_view path, std::string_view before, std::string_view after);

}  // namespace automata
