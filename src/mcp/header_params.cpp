#include "mcp/header_params.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "net/url.hpp"

namespace automata::mcp {
namespace {

constexpr std::string_view kParamKey = "x-mcp-header";

bool fits_a_header(const Json& type) {
  if (!type.is_array()) return type == "string" || type == "integer" || type == "boolean";
  return std::ranges::any_of(type, fits_a_header) &&
         std::ranges::all_of(type, [](const Json& one) { return one == "null" || fits_a_header(one); });
}

// `path` is empty at the top, and absent once anything but `properties` has led here.
void collect_params(const Json& schema, const std::optional<std::vector<std::string>>& path,
                    std::vector<HeaderParam>& params) {
  if (schema.contains(kParamKey)) {
    const std::string name = text_at(schema, kParamKey);
    const auto require = [&](bool holds, std::string_view reason) {
      if (!holds) throw Error(fmt::format("its {} {} {}", kParamKey, dump(utf8_head(name, 60)), reason));
    };
    const auto is_same = [&](const HeaderParam& param) {
      return ascii_lower(param.name) == ascii_lower(name);
    };
    require(is_header_name(name), "cannot name a header");
    require(std::ranges::none_of(params, is_same), "is there twice");
    require(path && !path->empty(), "is not on a plain property");
    require(fits_a_header(member(schema, "type")), "is not on a string, an integer or a boolean");
    params.push_back({name, *path});
  }
  if (!schema.is_structured()) return;
  for (const auto& [key, value] : schema.items()) {
    if (key == "default" || key == "const" || key == "enum" || key == "examples") continue;  // Mere data.
    if (key != "properties" || !value.is_object()) {
      collect_params(value, std::nullopt, params);
      continue;
    }
    for (const auto& [name, property] : value.items()) {
      auto deeper = path;
      if (deeper) deeper->push_back(name);
      collect_params(property, deeper, params);
    }
  }
}

}  // namespace

std::vector<HeaderParam> read_header_params(const Json& schema) {
  std::vector<HeaderParam> params;
  collect_params(schema, std::vector<std::string>(), params);
  return params;
}

Headers param_headers(const std::vector<HeaderParam>& params, const Json& arguments) {
  Headers headers;
  for (const HeaderParam& param : params) {
    const Json* value = &arguments;
    for (const std::string& name : param.path) value = &member(*value, name);
    if (value->is_null()) continue;
    headers.emplace_back("Mcp-Param-" + param.name, as_header_value(text_or_json(*value)));
  }
  return headers;
}

std::string as_header_value(std::string_view text) {
  const bool is_plain =
      std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }) && trim(text) == text;
  const bool looks_encoded = text.starts_with("=?base64?") && text.ends_with("?=");
  return is_plain && !looks_encoded ? std::string(text) : fmt::format("=?base64?{}?=", encode_base64(text));
}

}  // namespace automata::mcp
