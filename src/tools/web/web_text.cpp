#include "tools/web/web_text.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

// Besides the controls: zero-width spaces, changes of direction, and tag characters, which a model reads as
// ASCII while a user sees nothing.
bool is_invisible(char32_t value) {
  const auto within = [&](char32_t first, char32_t last) { return value >= first && value <= last; };
  return (value < ' ' && value != '\n' && value != '\t') || within(0x7F, 0x9F) || value == 0xAD ||
         value == 0x200B || value == 0xFEFF || within(0x202A, 0x202E) || within(0x2060, 0x2069) ||
         within(0xE0000, 0xE007F);
}

}  // namespace

std::string as_inert_text(std::string_view text) {
  std::string inert;
  inert.reserve(text.size());
  while (!text.empty()) {
    if (consume(text, "\x1B[")) {  // A terminal's colours, as in a build log.
      text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789;")));
      consume(text, "m");
      continue;
    }
    const CodePoint next = first_code_point(text);
    const std::string_view bytes = next.valid ? text.substr(0, next.size) : "\uFFFD";
    text.remove_prefix(next.size);
    if (is_invisible(next.value) || (next.value == '`' && inert.ends_with("```"))) continue;
    if ((inert.ends_with("<|") || inert.ends_with("<｜")) && is_letter_or_digit(next.value)) inert += ' ';
    inert += bytes;
  }
  return inert;
}

std::string as_inert_line(std::string_view text, std::size_t max_bytes) {
  std::string line(text);
  std::ranges::replace_if(line, [](char byte) { return byte == '\n' || byte == '\t' || byte == '\r'; }, ' ');
  line = as_inert_text(line);
  const auto doubled =
      std::ranges::unique(line, [](char left, char right) { return left == ' ' && right == ' '; });
  line.erase(doubled.begin(), doubled.end());
  const std::string_view whole = trim(line);
  return whole.size() <= max_bytes ? std::string(whole) : std::string(utf8_head(whole, max_bytes)) + "...";
}

}  // namespace automata
