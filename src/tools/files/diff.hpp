#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Comparing the old and the new text of a file.
namespace automata {

struct Diff {
  std::string hunks;  ///< Unified, without file headers, and cut after about 64 KiB.
  int added = 0;
  int removed = 0;
};

struct DiffLine {
  char mark;  ///< '-', '+' or ' '.
  std::string_view text;
};

/// Every line of both, in order.
std::vector<DiffLine> edit_script(std::span<const std::string_view> before,
                                  std::span<const std::string_view> after);

/// Compares the lines byte for byte.
Diff diff_lines(std::string_view before, std::string_view after);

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
