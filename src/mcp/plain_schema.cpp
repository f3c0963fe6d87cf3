#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "mcp/shape.hpp"

namespace automata::mcp {
namespace {

constexpr std::size_t kMaxFields = 200;
constexpr std::size_t kMaxChoices = 200;

// Grammars quote these texts, and not every builder of one escapes them rightly.
bool is_quotable(std::string_view text) {
  return text.size() <= 200 && std::ranges::none_of(text, [](unsigned char byte) {
           return byte < ' ' || byte == '"' || byte == '\\';
         });
}

// Why the members of an object cannot be listed; empty if they can.
std::string unlistable_reason(const Shape& shape) {
  if (shape.fields.size() > kMaxFields) return fmt::format("it has over {} arguments", kMaxFields);
  for (const Field& field : shape.fields) {
    if (field.name.empty() || !is_quotable(field.name))
      return fmt::format("no grammar can name its argument {}", dump(utf8_head(field.name, 60)));
  }
  return "";
}

std::set<std::string> types_to_offer(const Shape& shape) {
  std::set<std::string> types = shape.types;
  types.erase("null");
  if (types.contains("number")) types.erase("integer");
  return types;
}

std::string note_on(const Shape& shape, const std::vector<Json>& unlisted_choices) {
  constexpr double kNoRealBound = 2e9;  // Generators give every integer the bounds of its type.
  std::vector<std::string> parts;
  for (const auto& [key, value] : shape.keywords.items()) {
    const bool is_useless = key == "default" || value.is_boolean() ||
                            (value.is_number() && std::abs(value.get<double>()) > kNoRealBound);
    if (!is_useless) parts.push_back(fmt::format("{} {}", key, utf8_head(text_or_json(value), 200)));
  }
  if (!unlisted_choices.empty())
    parts.push_back(prompt("mcp.choices", fmt::arg("values", utf8_head(dump(unlisted_choices), 300))));
  return parts.empty() ? "" : fmt::format("({})", fmt::join(parts, ", "));
}

Json plain_value(const Shape& shape);

void add_fields(const Shape& shape, Json& schema) {
  Json properties = Json::object();
  Json required = Json::array();
  for (const bool main : {true, false}) {
    for (const Field& field : shape.fields) {
      // A grammar of one type cannot write null, so leaving the member out stands for that.
      if ((field.required && !field.shape.types.contains("null")) != main) continue;
      properties[field.name] = plain_value(field.shape);
      if (main) required.push_back(field.name);
    }
  }
  schema["properties"] = std::move(properties);
  if (!required.empty()) schema["required"] = std::move(required);
  if (shape.open) schema["additionalProperties"] = true;
}

Json plain_value(const Shape& shape) {
  std::set<std::string> types = types_to_offer(shape);
  const bool is_single = types.size() == 1;
  const std::string type = is_single ? *types.begin() : "string";
  Json schema = {{"type", type}};
  // Text can carry a value of any other type, as JSON.
  types.erase("string");
  if (!is_single) schema["orJson"] = types.empty() ? Json("any") : Json(types);

  std::vector<Json> choices = shape.choices;
  std::erase_if(choices, [](const Json& choice) { return choice.is_null(); });
  const auto is_listable = [&](const Json& choice) {
    if (choice.is_string()) return type == "string" && is_quotable(choice.get<std::string>());
    return type_of(choice) == type ? choice.is_primitive() : choice.is_number() && type == "number";
  };
  if (!choices.empty() && choices.size() <= kMaxChoices && std::ranges::all_of(choices, is_listable))
    schema["enum"] = std::exchange(choices, {});

  const std::string described = fmt::format("{} {}", trim(shape.description), note_on(shape, choices));
  if (!trim(described).empty()) schema["description"] = trim(described);
  const Json& fallback = member(shape.keywords, "default");
  if (!fallback.is_null()) schema["default"] = fallback;
  const bool null_is_default = shape.keywords.contains("default") && fallback.is_null();
  if (shape.types.contains("null") && !null_is_default) schema["nullable"] = true;

  if (type == "array") schema["items"] = plain_value(shape.items.empty() ? Shape() : shape.items.front());
  if (type == "object" && !shape.fields.empty() && unlistable_reason(shape).empty()) {
    add_fields(shape, schema);
  } else if (type == "object") {
    schema["additionalProperties"] = true;
  }
  return schema;
}

}  // namespace

Json plain_schema(const Shape& arguments) {
  if (const std::string reason = unlistable_reason(arguments); !reason.empty()) throw Error(reason);
  Json schema = {{"type", "object"}};
  add_fields(arguments, schema);
  return schema;
}

}  // namespace automata::mcp
