#include "mcp/message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/json.hpp"
#include "base/unicode.hpp"

namespace automata::mcp {
namespace {

bool is_within_json_limits(std::string_view text) {
  constexpr int kMaxMembers = 20'000;
  std::vector<int> members = {0};  // Of each open bracket.
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"') in_string = !in_string;
    if (in_string) {
      if (byte == '\\') ++at;
      continue;
    }
    if (byte == '{' || byte == '[') members.push_back(0);
    if ((byte == '}' || byte == ']') && members.size() > 1) members.pop_back();
    if (byte == ':') ++members.back();
    if (members.back() > kMaxMembers || std::ssize(members) > kMaxJsonDepth + 1) return false;
  }
  return true;
}

// Whether the text begins with a \uXXXX in the 1024 code units from `first`.
bool starts_with_surrogate(std::string_view text, unsigned first) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit >= first && unit < first + 0x400;
}

// JavaScript cuts strings through the middle of an emoji, and writes the half that is left.
std::string with_whole_characters(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    CodePoint next = first_code_point(text);
    if (starts_with_surrogate(text, 0xD800) && starts_with_surrogate(text.substr(6), 0xDC00)) {
      next.size = 12;
    } else if (starts_with_surrogate(text, 0xD800) || starts_with_surrogate(text, 0xDC00)) {
      next = {.size = 6, .valid = false};
    } else if (text.starts_with("\\\\")) {
      next.size = 2;
    }
    mended += next.valid ? text.substr(0, next.size) : "\xEF\xBF\xBD";
    text.remove_prefix(next.size);
  }
  return mended;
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
  if (!is_within_json_limits(text)) return std::nullopt;
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_discarded()) value = Json::parse(with_whole_characters(text), nullptr, false);
  if (value.is_discarded()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(value));
}

Refusal refusal_from(const Json& error) {
  const int code = static_cast<int>(std::clamp(number_at(error, "code"), -1e9, 1e9));
  std::string text = error.is_string() ? error.get<std::string>() : text_at(error, "message");
  if (const Json& data = member(error, "data"); !data.empty()) text += " " + dump(data);
  return {fmt::format("It answered with error {}: {}", code, utf8_head(text, 2000)), code};
}

}  // namespace automata::mcp
