#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "model/model.hpp"

namespace automata {

struct JsonReading {
  std::optional<Json> value;  ///< Empty when it is broken beyond certain repair, or unfinished.
  std::size_t length = 0;     ///< The bytes that it took up.
  bool unfinished = false;    ///< The text ended first.
};

/// Reads the object or array at the start of `text`, and fixes the mistakes that have one meaning: raw line
/// breaks and unknown escapes in strings, trailing commas, Python's constants, and closers that are missing
/// before a later one or before markup. It never closes a string.
JsonReading read_sloppy_json(std::string_view text);

/// A call from the text of its arguments, with a fault if they are not one whole object.
ToolCall call_from_text(std::string name, std::string_view arguments, bool repair = true);

/// Reads the object at the start of `text` in Gemma's notation: bare keys, and strings between <|"|> marks,
/// which a server may have stripped.
JsonReading read_gemma_arguments(std::string_view text);

inline constexpr std::size_t kMaxCallsInReply = 128;
inline constexpr auto kTooManyCalls = "The model made over 128 calls in one reply.";

/// Of a call that is written in a syntax other than JSON. With more it is malformed.
inline constexpr std::size_t kMaxWrittenArguments = 200;

}  // namespace automata
