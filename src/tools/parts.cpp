#include "tools/parts.hpp"

#include "base/unicode.hpp"

namespace automata {
namespace {

std::size_t end_of_part(std::string_view most) {
  for (const std::string_view mark : {"\n", "。", ". ", " "}) {
    const std::size_t at = most.rfind(mark);
    if (at != std::string_view::npos && at >= most.size() / 2) return at + mark.size();
  }
  return most.size();
}

}  // namespace

std::vector<std::string_view> in_parts(std::string_view text, std::size_t max_bytes) {
  std::vector<std::string_view> parts;
  while (text.size() > max_bytes) {
    parts.push_back(text.substr(0, end_of_part(utf8_head(text, max_bytes))));
    text.remove_prefix(parts.back().size());
  }
  parts.push_back(text);
  return parts;
}

}  // namespace automata
