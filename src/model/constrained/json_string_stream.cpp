#include "model/constrained/json_string_stream.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

namespace automata {

std::string take_json_text(std::string_view& escaped) {
  std::string text;
  while (!escaped.empty() && escaped.front() != '"') {
    if (escaped.front() != '\\') {
      text += escaped.front();
      escaped.remove_prefix(1);
      continue;
    }
    const std::string start = ascii_lower(escaped.substr(0, 4));
    const std::size_t code_size = start >= "\\ud8" && start <= "\\udb" ? 12 : 6;  // A surrogate pair is one.
    const std::size_t size = escaped.starts_with("\\u") ? code_size : 2;
    if (escaped.size() < size) break;
    const auto decoded = parse_json('"' + std::string(escaped.substr(0, size)) + '"');
    text += decoded ? decoded->get<std::string>() : "\\";
    escaped.remove_prefix(decoded ? size : 1);
  }
  return text;
}

std::string DraftDecoder::add(std::string_view piece) {
  pending_ += piece;
  std::string_view rest = pending_;
  std::string text = take_json_text(rest);
  while (consume(rest, "\"")) text += '"' + take_json_text(rest);
  pending_ = std::string(rest);
  return text;
}

}  // namespace automata
