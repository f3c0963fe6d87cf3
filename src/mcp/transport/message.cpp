#include "mcp/transport/message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/json.hpp"
#include "base/unicode.hpp"

namespace automata::mcp {
namespace {

// Whether the text begins with a \uXXXX in the 1024 code units from `first`.
bool starts_with_surrogate(std::string_view text, unsigned first) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit >= first && unit < first + 0x400;
}

// JavaScript cuts strings through the middle of an emoji, and writes the half that is left.
std::string with_whole_characters(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    CodePoint next = first_code_point(text);
    if (starts_with_surrogate(text, 0xD800) && starts_with_surrogate(text.substr(6), 0xDC00)) {
      next.size = 12;
    } else if (starts_with_surrogate(text, 0xD800) || starts_with_surrogate(text, 0xDC00)) {
      next = {.size = 6, .valid = false};
    } else if (text.starts_with("\\\\")) {
      next.size = 2;
    }
    repaired += next.valid ? text.substr(0, next.size) : "\xEF\xBF\xBD";
    text.remove_prefix(next.size);
  }
  return repaired;
}

}  // namespace

Json make_message(std::string_view method, Json params, Json id) {
  Json message = {{"jsonrpc", "2.0"}};
  if (!id.is_null()) message["id"] = std::move(id);
  message["method"] = method;
  if (!params.is_null()) message["params"] = std::move(params);
  return message;
}

std::optional<Json> parse_message(std::string_view text) {
  ParsedJson parsed = parse_json_within_limits(text);
  if (parsed.value || !parsed.passed_limit.empty()) return std::move(parsed.value);
  return parse_json(with_whole_characters(text));
}

RpcError rpc_error_from(const Json& error) {
  const int code = static_cast<int>(std::clamp(number_at(error, "code"), -1e9, 1e9));
  std::string text = error.is_string() ? error.get<std::string>() : text_at(error, "message");
  if (const Json& data = member(error, "data"); !data.empty()) text += " " + dump(data);
  return {fmt::format("It answered with error {}: {}", code, utf8_head(text, 2000)), code};
}

}  // namespace automata::mcp
