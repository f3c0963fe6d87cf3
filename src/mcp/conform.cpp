#include <algorithm>
#include <functional>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/unicode.hpp"
#include "mcp/shape.hpp"

namespace automata::mcp {
namespace {

// Where the plain schema had to say "string" for a value of several types.
void decode_if_json(Json& value, const Shape& shape) {
  if (!value.is_string()) return;
  std::optional<Json> parsed = parse_json(value.get<std::string>());
  if (!parsed) return;
  const bool is_allowed = shape.allows(type_of(*parsed)) || (parsed->is_number() && shape.allows("number"));
  const bool may_be_meant_as_text = shape.types.contains("string") && parsed->is_primitive() &&
                                    std::count(shape.choices.begin(), shape.choices.end(), *parsed) == 0;
  if (is_allowed && !may_be_meant_as_text) value = std::move(*parsed);
}

// Patterns are left to the server: std::regex reads another dialect, and a bad pair can take it forever.
void check_bounds(const Json& value, const Shape& shape, const std::string& name) {
  const auto check = [&](const char* key, double measure, const auto& holds) {
    const Json& bound = member(shape.keywords, key);
    if (!bound.is_number() || holds(measure, bound.get<double>())) return;
    throw Error(prompt("mcp.out_of_bounds", fmt::arg("name", name), fmt::arg("rule", key),
                       fmt::arg("bound", dump(bound))));
  };
  if (value.is_number()) {
    check("minimum", value.get<double>(), std::greater_equal());
    check("maximum", value.get<double>(), std::less_equal());
    check("exclusiveMinimum", value.get<double>(), std::greater());
    check("exclusiveMaximum", value.get<double>(), std::less());
  } else if (value.is_string()) {
    const auto length = static_cast<double>(count_characters(value.get<std::string>()));
    check("minLength", length, std::greater_equal());
    check("maxLength", length, std::less_equal());
  } else if (value.is_array()) {
    check("minItems", static_cast<double>(value.size()), std::greater_equal());
    check("maxItems", static_cast<double>(value.size()), std::less_equal());
  }
}

void conform_value(Json& value, const Shape& shape, const std::string& name, bool decodes) {
  // Inside what has come as JSON, a string is just that.
  const bool was_text = value.is_string();
  if (decodes) decode_if_json(value, shape);
  decodes = decodes && !was_text && !shape.types.empty();
  check_bounds(value, shape, name);
  if (value.is_array()) {
    const Shape any;
    for (std::size_t at = 0; at < value.size(); ++at)
      conform_value(value[at], shape.items.empty() ? any : shape.items.front(),
                    fmt::format("{}[{}]", name, at), decodes);
  }
  if (!value.is_object()) return;
  for (const Field& field : shape.fields) {
    if (value.contains(field.name)) {
      conform_value(value[field.name], field.shape, name.empty() ? field.name : name + "." + field.name,
                    decodes);
    } else if (field.required && field.shape.types.contains("null")) {
      value[field.name] = nullptr;
    }
  }
}

}  // namespace

Json conform(Json arguments, const Shape& shape) {
  conform_value(arguments, shape, "", true);
  return arguments;
}

}  // namespace automata::mcp
