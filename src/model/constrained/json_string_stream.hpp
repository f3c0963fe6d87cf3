#pragma once

#include <string>
#include <string_view>

namespace automata {

/// Takes the whole characters and escapes from the front of `escaped`, which is the inside of a JSON string
/// that may still be growing, and returns what they stand for. Stops before the closing quote.
std::string take_json_text(std::string_view& escaped);

/// Turns the JSON of a call, as it is written, into what a person can read: the lines of its strings.
class DraftDecoder {
 public:
  std::string add(std::string_view piece);

 private:
  std::string pending_;
};

}  // namespace automata
