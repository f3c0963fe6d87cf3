#include "mcp/shape.hpp"

#include <algorithm>
#include <array>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/unicode.hpp"
#include "net/url.hpp"

namespace automata::mcp {
namespace {

constexpr auto kJsonTypes =
    std::to_array<std::string_view>({"string", "integer", "number", "boolean", "array", "object", "null"});
constexpr std::array kKeptKeywords = {"default",   "format",           "pattern",          "minimum",
                                      "maximum",   "exclusiveMinimum", "exclusiveMaximum", "minLength",
                                      "maxLength", "minItems",         "maxItems"};

Field* field_named(Shape& shape, const std::string& name) {
  const auto found = std::ranges::find(shape.fields, name, &Field::name);
  return found == shape.fields.end() ? nullptr : &*found;
}

// A value must fit both. Where they differ, the first wins.
Shape both(Shape first, Shape second) {
  if (first.types.empty()) first.types = second.types;
  if (first.description.empty()) first.description = std::move(second.description);
  if (first.choices.empty()) first.choices = std::move(second.choices);
  if (first.items.empty()) first.items = std::move(second.items);
  for (const auto& [key, value] : second.keywords.items()) first.keywords.emplace(key, Json(value));
  first.open = first.open || second.open;
  for (Field& field : second.fields) {
    if (Field* known = field_named(first, field.name)) {
      known->shape = both(std::move(known->shape), std::move(field.shape));
      known->required = known->required || field.required;
    } else {
      first.fields.push_back(std::move(field));
    }
  }
  return first;
}

bool may_share_values(const Shape& first, const Shape& second) {
  const auto is_numeric = [](const Shape& shape) {
    return shape.allows("integer") || shape.allows("number");
  };
  return first.types.empty() || (is_numeric(first) && is_numeric(second)) ||
         std::ranges::any_of(first.types, [&](const std::string& type) { return second.allows(type); });
}

// A value must fit one of them.
Shape either(Shape first, Shape second) {
  if (first.types == std::set<std::string>{"null"}) std::swap(first, second);
  if (second.types == std::set<std::string>{"null"}) {
    if (!first.types.empty()) first.types.insert("null");
    return first;
  }
  if (may_share_values(first, second)) first.keywords = second.keywords = Json::object();
  const bool are_listed = !first.choices.empty() && !second.choices.empty();
  first.choices.insert(first.choices.end(), second.choices.begin(), second.choices.end());
  second.choices.clear();
  if (!are_listed && !first.choices.empty()) first.keywords["examples"] = std::exchange(first.choices, {});
  if (!first.items.empty() && !second.items.empty())
    first.items[0] = either(std::move(first.items[0]), second.items[0]);
  if (first.allows("object") && second.allows("object")) {
    first.open = first.open || first.fields.empty() != second.fields.empty();
    for (Field& field : first.fields) {
      const Field* other = field_named(second, field.name);
      field.required = field.required && other != nullptr && other->required;
      if (other != nullptr) field.shape = either(std::move(field.shape), other->shape);
    }
    std::erase_if(second.fields,
                  [&](const Field& field) { return field_named(first, field.name) != nullptr; });
    for (Field& field : second.fields) field.required = false;
  }
  const bool is_any = first.types.empty() || second.types.empty();
  first.types.merge(second.types);
  Shape joined = both(std::move(first), std::move(second));
  if (is_any) joined.types.clear();
  return joined;
}

class ShapeReader {
 public:
  explicit ShapeReader(const Json& document) : document_(document) {}

  Shape read(const Json& schema, int depth) {
    spend(1);
    Shape shape = read_own(schema, depth);
    if (const std::string reference = text_at(schema, "$ref"); !reference.empty())
      shape = both(std::move(shape), read_reference(reference, depth));
    for (const Json& part : list_at(schema, "allOf")) shape = both(std::move(shape), read(part, depth));
    for (const char* key : {"anyOf", "oneOf"})
      shape = both(std::move(shape), read_any_of(list_at(schema, key), depth));
    if (shape.types.empty() && member(schema, "properties").is_object()) shape.types = {"object"};
    if (shape.types.empty() && schema.contains("items")) shape.types = {"array"};
    if (!shape.types.empty() && member(schema, "nullable") == true) shape.types.insert("null");
    return shape;
  }

 private:
  static const Json::array_t& list_at(const Json& schema, std::string_view key) {
    static const Json::array_t none;
    const Json& list = member(schema, key);
    return list.is_array() ? list.get_ref<const Json::array_t&>() : none;
  }

  // A few references can stand for a tree of any size.
  void spend(std::size_t parts) {
    constexpr std::size_t kMaxParts = 5000;
    parts_ += parts;
    if (parts_ > kMaxParts) throw Error("its schema has over 5,000 parts");
  }

  // They can also have one long text or list read again and again.
  void spend_bytes(const Json& schema) {
    constexpr std::size_t kMaxBytesRead = std::size_t{16} << 20;
    bytes_ += dump(schema).size();
    if (bytes_ > kMaxBytesRead) throw Error("its schema, with its references followed, is over 16 MiB");
  }

  Shape read_own(const Json& schema, int depth) {
    spend_bytes(schema);
    Shape shape{.description = std::string(utf8_head(text_at(schema, "description"), 1024))};
    for (const Json& type : member(schema, "type")) {  // A lone value iterates as a list of one.
      if (type.is_string() && std::ranges::count(kJsonTypes, type.get<std::string>()) > 0)
        shape.types.insert(type.get<std::string>());
    }
    shape.choices =
        schema.contains("const") ? std::vector<Json>(1, schema["const"]) : list_at(schema, "enum");
    spend(shape.choices.size() / 100);
    if (shape.types.empty())
      std::ranges::transform(shape.choices, std::inserter(shape.types, shape.types.end()), type_of);
    for (const char* key : kKeptKeywords) {
      if (schema.contains(key) && dump(schema[key]).size() <= 200) shape.keywords[key] = schema[key];
    }
    if (depth == 0) return shape;

    const Json& items = member(schema, "items");
    const Json::array_t& places = list_at(schema, items.is_array() ? "items" : "prefixItems");
    if (!places.empty()) shape.items.push_back(read_any_of(places, depth - 1));
    if (items.is_object()) {
      Shape rest = read(items, depth - 1);
      if (!places.empty()) rest = either(shape.items[0], std::move(rest));
      shape.items = {rest};
    }
    read_fields(schema, depth, shape);
    return shape;
  }

  void read_fields(const Json& schema, int depth, Shape& shape) {
    const Json& more = member(schema, "additionalProperties");
    shape.open = more == true || more.is_object() || schema.contains("patternProperties");
    if (const Json& properties = member(schema, "properties"); properties.is_object()) {
      for (const auto& [name, property] : properties.items()) {
        if (property != false) shape.fields.push_back({name, read(property, depth - 1)});
      }
    }
    spend(list_at(schema, "required").size() / 10);
    for (const Json& name : list_at(schema, "required")) {
      if (!name.is_string()) continue;
      if (Field* field = field_named(shape, name.get<std::string>())) {
        field->required = true;
      } else {
        spend(1);
        shape.fields.push_back({name.get<std::string>(), {}, true});
      }
    }
  }

  Shape read_any_of(const Json::array_t& branches, int depth) {
    if (branches.empty()) return {};
    Shape shape = read(branches.front(), depth);
    for (std::size_t at = 1; at < branches.size(); ++at)
      shape = either(std::move(shape), read(branches[at], depth));
    return shape;
  }

  Shape read_reference(const std::string& reference, int depth) {
    constexpr std::size_t kMaxChain = 16;
    const Json* target = reference.starts_with('#') ? find(decode_url_path(reference.substr(1))) : nullptr;
    if (target == nullptr || following_.size() == kMaxChain) return {};
    if (std::ranges::count(following_, target) > 0) return read_own(*target, 0);  // It holds itself.
    following_.push_back(target);
    Shape shape = read(*target, depth);
    following_.pop_back();
    return shape;
  }

  const Json* find(const std::string& pointer) const {
    try {
      return &document_.at(Json::json_pointer(pointer));
    } catch (const Json::exception&) {
      return nullptr;
    }
  }

  const Json& document_;
  std::vector<const Json*> following_;
  std::size_t parts_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Shape read_shape(const Json& schema, int depth) {
  Shape shape = ShapeReader(schema).read(schema, depth);
  const bool is_silent = !schema.contains("properties") && !schema.contains("additionalProperties");
  shape.open = shape.open || (is_silent && shape.fields.empty());
  return shape;
}

std::string type_of(const Json& value) { return value.is_number_integer() ? "integer" : value.type_name(); }

}  // namespace automata::mcp
