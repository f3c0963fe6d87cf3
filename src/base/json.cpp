#include "base/json.hpp"

#include <algorithm>
#include <limits>

#include "base/json_parser.hpp"

namespace automata {
namespace {

const Json& null_json() {
  static const Json null;
  return null;
}

}  // namespace

std::optional<Json> parse_json(std::string_view text) { return parse_json_within_limits(text).value; }

std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string text_or_json(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dump(value);
}

const Json& member(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found == object.end() ? null_json() : *found;
}

const Json& first_element(const Json& array) {
  return array.is_array() && !array.empty() ? array.front() : null_json();
}

std::string text_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

double number_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_number() ? value.get<double>() : 0;
}

int count_at(const Json& object, std::string_view key) {
  return static_cast<int>(
      std::clamp<double>(number_at(object, key), 0, std::numeric_limits<int>::max() / 4.0));
}

std::optional<bool> flag_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
}

}  // namespace automata
