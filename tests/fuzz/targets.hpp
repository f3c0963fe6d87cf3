#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "automata/error.hpp"
#include "base/unicode.hpp"
#include "model/random_text.hpp"

namespace automata::fuzz {

// Each gives any bytes to one of our parsers, and throws if a property does not hold.
void streams(std::string_view input);
void call_recovery(std::string_view input);
void json_repair(std::string_view input);
void times(std::string_view input);
void edge_messages(std::string_view input);
void mcp_framing(std::string_view input);
void images(std::string_view input);
void calendars(std::string_view input);
void documents(std::string_view input);
void texts(std::string_view input);
void git_files(std::string_view input);
void peers(std::string_view input);
void events(std::string_view input);

/// What this throws is no Error, so that nothing takes it for a parser's refusal.
inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(std::string("It does not hold that ") + property);
}

inline void require_readable(const Error& refusal) {
  require(*refusal.what() != '\0' && is_utf8(refusal.what()), "a refusal has a message, in UTF-8");
}

using Pieces = std::vector<std::string>;

/// Where the cuts fall follows from the text, so that a finding can be repeated.
inline Pieces cut_anywhere(std::string_view text) {
  unsigned seed = 0;
  for (const unsigned char byte : text) seed = (seed * 31) + byte;
  return RandomText(seed).split(std::string(text));
}

/// Takes the first byte off the input, as a choice among `count` things.
inline std::size_t take_choice(std::string_view& input, std::size_t count) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return byte % count;
}

}  // namespace automata::fuzz
