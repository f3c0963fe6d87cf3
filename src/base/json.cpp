#include "base/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

namespace automata {
namespace {

const Json& null_json() {
  static const Json null;
  return null;
}

// An array or an object that has not been closed yet.
struct OpenJson {
  bool is_object = false;
  Json::array_t values;
  std::map<std::string, std::size_t> places;  // Of each key's value.
  std::size_t next = 0;                       // The place of the last key.

  Json close() {
    if (!is_object) return std::move(values);
    std::vector<const std::string*> keys(places.size());
    for (const auto& [key, place] : places) keys[place] = &key;
    Json::object_t members;
    members.reserve(keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) members.emplace_back(*keys[at], std::move(values[at]));
    return members;
  }
};

// Builds values from what nlohmann's parser reads. Its own builders either know no limit or go over an array
// again at each element, and both compare each key with all before it.
class JsonBuilder {
 public:
  ParsedJson parse(std::string_view text) {
    if (!Json::sax_parse(text, this)) parsed_.value.reset();
    return std::move(parsed_);
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(Json::number_float_t value, const std::string& /*written*/) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  bool start_object(std::size_t /*size*/) { return open(true); }
  bool start_array(std::size_t /*size*/) { return open(false); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const std::exception& /*why*/) {
    return false;
  }

  // A key that comes again keeps its first place, and takes its last value.
  bool key(const std::string& name) {
    OpenJson& object = open_.back();
    object.next = object.places.try_emplace(name, object.values.size()).first->second;
    object.values.resize(object.places.size());
    if (object.places.size() <= kMaxJsonMembers) return true;
    parsed_.passed_limit = fmt::format("has an object of over {} members", kMaxJsonMembers);
    return false;
  }

 private:
  bool add(Json value) {
    if (open_.empty()) {
      parsed_.value.emplace(std::move(value));
    } else if (OpenJson& parent = open_.back(); parent.is_object) {
      parent.values[parent.next] = std::move(value);
    } else {
      parent.values.push_back(std::move(value));
    }
    return true;
  }

  // Copying, comparing and printing all recurse, so depth has to be bounded here.
  bool open(bool is_object) {
    open_.push_back({is_object});
    if (std::ssize(open_) <= kMaxJsonDepth) return true;
    parsed_.passed_limit = fmt::format("is over {} levels deep", kMaxJsonDepth);
    return false;
  }

  bool close() {
    Json whole = open_.back().close();
    open_.pop_back();
    return add(std::move(whole));
  }

  std::vector<OpenJson> open_;
  ParsedJson parsed_;
};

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

ParsedJson parse_json_within_limits(std::string_view text) { return JsonBuilder().parse(text); }

}  // namespace automata
