#pragma once

#include <set>
#include <string>
#include <vector>

#include "automata/json.hpp"

namespace automata::mcp {

struct Field;

/// What a JSON schema says of a value, with its references and alternatives worked out. Where it cannot be
/// exact it allows more, and the server validates the rest.
struct Shape {
  std::set<std::string> types;  ///< Empty for any.
  std::string description;
  std::vector<Json> choices;       ///< Empty for any.
  Json keywords = Json::object();  ///< The default, bounds, pattern and format, under their keywords.
  std::vector<Shape> items;        ///< None or one.
  std::vector<Field> fields;
  bool open = false;  ///< It says that it takes members beyond `fields`.

  bool allows(const std::string& type) const { return types.empty() || types.contains(type); }
};

struct Field {
  std::string name;
  Shape shape;
  bool required = false;
};

/// Follows references within `schema`, and no others. Below `depth` levels, only the types are kept. Throws
/// Error if it expands beyond the limits.
Shape read_shape(const Json& schema, int depth);

/// A schema that llama.cpp can make a grammar of, and every chat template can print: one `type` a value, and
/// no bounds, patterns, references or alternatives. Throws Error if there can be none.
Json plain_schema(const Shape& arguments);

/// Turns arguments that fit the plain schema into those that the server expects, and checks the bounds.
/// Throws Error, with a message for the model.
Json conform(Json arguments, const Shape& shape);

/// As JSON Schema names it.
std::string type_of(const Json& value);

}  // namespace automata::mcp
