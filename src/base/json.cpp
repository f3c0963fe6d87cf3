#include "base/json.hpp"

#include <algorithm>
#include <limits>

namespace automata {
namespace {

const Json& null_json() {
  static const Json null;
  return null;
}

}  // namespace

std::optional<Json> parse_json(std::string_view text) {
  bool too_deep = false;  // Copying and printing recurse, so depth has to be bounded here.
  const auto watch_depth = [&](int depth, Json::parse_event_t, Json&) {
    too_deep = too_deep || depth > kMaxJsonDepth;
    return !too_deep;
  };
  Json value = Json::parse(text, watch_depth, /*allow_exceptions=*/false);
  if (too_deep || value.is_discarded()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(value));
}

std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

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

}  // namespace automata
