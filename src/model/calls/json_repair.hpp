#pragma once

#include <optional>
#include <string_view>

#include "model/model.hpp"

namespace automata {

struct JsonReading {
  std::optional<Json> value;  ///< Empty when it is broken beyond certain repair, or unfinished.
  std::size_t length = 0;     ///< The bytes that it took up.
  bool unfinished = false;    ///< The text ended first.
};

/// Reads the object or array at the start of `text`, and fixes the slips that have one meaning: raw line
/// breaks and unknown escapes in strings, trailing commas, Python's constants, and closers that are missing
/// before a later one or before markup. It never closes a string.
JsonReading read_sloppy_json(std::string_view text);

/// A call from the text of its arguments, with a fault if they are not one whole object.
ToolCall call_from_text(std::string name, std::string_view arguments, bool repair = true);

}  // namespace automata
