#include "agent/loop/arguments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/calls/text_form.hpp"

namespace automata {
namespace {

// What other agents' tools call the same thing, and so what models have learnt.
constexpr auto kSynonyms =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"file", "path"},
                                                                  {"filename", "path"},
                                                                  {"file_name", "path"},
                                                                  {"filepath", "path"},
                                                                  {"dir", "path"},
                                                                  {"directory", "path"},
                                                                  {"folder", "path"},
                                                                  {"cmd", "command"},
                                                                  {"text", "content"},
                                                                  {"file_text", "content"},
                                                                  {"query", "pattern"},
                                                                  {"regex", "pattern"},
                                                                  {"include", "glob"},
                                                                  {"start_line", "offset"}});

// Whether a second word changes the meaning, as in `append_content`, `content_base64` or `new_path`.
bool has_qualifier(const std::string& given, const std::string& wanted) {
  const std::string name = snake_case(given);
  const std::vector<std::string_view> words = split(name, '_');
  if (words.size() != 2 || std::ranges::count(words, wanted) == 0 || name == "new_content") return false;
  return !is_among(
      words[words[0] == wanted ? 1 : 0],
      "file target full relative str string text content code value shell bash s sec secs seconds");
}

bool could_mean(const std::string& given, const std::string& wanted) {
  const std::string name = snake_case(given);
  const std::vector<std::string_view> words = split(name, '_');
  if (words[0] == "exclude" || words[0] == "skip" || words[0] == "ignore") return name == wanted;
  return name == wanted || (words.size() == 2 && std::ranges::count(words, wanted) > 0 && words[1] != "ms") ||
         (wanted.size() > 3 && name.size() < 64 && edit_distance(name, wanted) == 1) ||
         std::ranges::count(kSynonyms, std::pair<std::string_view, std::string_view>(name, wanted)) > 0;
}

bool has_type(const Json& value, const std::string& type) {
  if (type == "string") return value.is_string();
  if (type == "integer") return value.is_number_integer();
  if (type == "number") return value.is_number();
  if (type == "boolean") return value.is_boolean();
  if (type == "array") return value.is_array();
  return type != "object" || value.is_object();
}

Json converted(const Json& value, const std::string& type, bool repair) {
  if (has_type(value, type) || !repair) return value;
  if (type == "string") return value.is_primitive() ? Json(dump(value)) : value;
  Json parsed = value;
  if (value.is_string()) {
    const std::string text = value.get<std::string>();
    parsed = parse_json(type == "array" || type == "object" ? text : ascii_lower(fold_width(text)))
                 .value_or(value);
  }
  constexpr double kLargestExact = 9e15;
  if (type == "integer" && parsed.is_number_float()) {
    const double number = parsed.get<double>();
    if (number == std::trunc(number) && std::abs(number) < kLargestExact)
      return static_cast<std::int64_t>(number);
  }
  return parsed;
}

std::optional<Json> fitted(const Json& given, const Json& schema, bool repair) {
  // `orJson` marks a text that stands in for several types, since a grammar and a template want only one.
  if (given.is_null() ? member(schema, "nullable") == true : !given.is_string() && schema.contains("orJson"))
    return std::optional<Json>(std::in_place, given);
  Json value = converted(given, text_at(schema, "type"), repair);
  const Json& choices = member(schema, "enum");
  if (!has_type(value, text_at(schema, "type")) ||
      (choices.is_array() && std::count(choices.begin(), choices.end(), value) == 0)) {
    return std::nullopt;
  }
  if (value.is_array()) {
    for (Json& item : value) {
      std::optional<Json> fit = fitted(item, member(schema, "items"), repair);
      if (!fit) return std::nullopt;
      item = std::move(*fit);
    }
  }
  return std::optional<Json>(std::in_place, std::move(value));
}

bool names_json_file(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string::npos &&
         is_among(ascii_lower(path.substr(dot + 1)),
                  "json jsonc json5 jsonld ipynb geojson topojson webmanifest har gltf avsc code-workspace");
}

// As ["{", "  \"a\": 1", "}"], which may be the lines of the file just as well as its value.
bool is_json_in_lines(const Json& value) {
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string)) return false;
  return parse_json(join(value.get<std::vector<std::string>>(), "\n")).value_or(Json()).is_structured();
}

// Whether a file's content came as a value, which has one meaning if the file turns out to be JSON.
bool is_content_as_value(const ToolSpec& tool, const SchemaField& parameter, const Json& value) {
  return tool.kind == Tool::Kind::write && parameter.name == "content" && parameter.type == "string" &&
         value.is_structured() && !is_json_in_lines(value);
}

std::string parameter_names(const Json& schema) {
  std::vector<std::string> names;
  for (const SchemaField& field : parameters_of(schema)) names.push_back(field.marked_name());
  return join(names, ", ");
}

Error argument_error(const SchemaField& parameter, const ToolSpec& tool, std::string_view complaint) {
  const Json& choices = member(parameter.schema, "enum");
  const std::string type = choices.is_array() ? "one of " + dump(choices) : "of type " + parameter.type;
  return Error{prompt(complaint, fmt::arg("tool", tool.name), fmt::arg("name", parameter.name),
                      fmt::arg("type", type), fmt::arg("names", parameter_names(tool.parameters)))};
}

// Models bring these from other agents' tools. Any argument that is not understood here stops the call.
constexpr std::string_view kRemarks =
    "description explanation reason reasoning justification thought purpose line_count language timeout_ms";

// Names, and the values with which they ask for what our tools do anyway.
constexpr auto kDefaultValues = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"append dry_run background run_in_background is_background interactive regex use_regex sudo backup "
     "executable requires_approval require_user_approval",
     "false"},
    {"overwrite force create create_dirs create_directories create_parents mkdir parents capture_output wait "
     "blocking",
     "true"},
    {"mode", "w write overwrite rewrite replace"},
    {"encoding", "utf-8 utf8"},
    {"cwd workdir working_dir working_directory directory dir", ". ./"},
    {"shell", "true bash sh /bin/bash"},
    {"count expected_replacements", "1"},
});

bool asks_for_nothing(const std::string& name, const Json& value, bool makes_new_file) {
  if (value.empty() || value == Json("") || is_among(name, kRemarks)) return true;
  const std::string text = ascii_lower(text_or_json(value));
  // With nothing there, appending and replacing are the same.
  if (makes_new_file &&
      (is_among(name, "append overwrite") || (name == "mode" && is_among(text, "a append x create"))))
    return true;
  return std::ranges::any_of(kDefaultValues, [&](const auto& known) {
    return is_among(name, known.first) && is_among(text, known.second);
  });
}

// As `file_path` beside `path`.
bool repeats_another(const std::string& name, const Json& value, const Json& fitted) {
  return value == member(fitted, "path") && is_among(name, "file file_path filepath filename file_name");
}

}  // namespace

FittedArguments fit_arguments(const ToolSpec& tool, const Json& given, bool repair) {
  const std::vector<SchemaField> parameters = parameters_of(tool.parameters);
  FittedArguments result;
  for (const auto& [name, value] : given.items()) {
    if (std::ranges::count(parameters, name, &SchemaField::name) == 0) result.ignored.push_back(name);
  }
  const Json& others = member(tool.parameters, "additionalProperties");
  const bool is_open = others == true || others.is_object();
  const SchemaField* json_content = nullptr;  // Its check waits for the path, which may come later.
  for (const SchemaField& parameter : parameters) {
    std::string key = parameter.name;
    const auto stands_for_it = [&](const std::string& name) { return could_mean(name, parameter.name); };
    // To an open schema, a like name may be an argument in its own right.
    const bool may_rename = repair && (parameter.required || !is_open);
    if (may_rename && !given.contains(key) && std::ranges::count_if(result.ignored, stands_for_it) == 1) {
      const std::string& other = *std::ranges::find_if(result.ignored, stands_for_it);
      if (is_read_only(tool.kind) || !has_qualifier(other, key)) key = other;
      std::erase(result.ignored, key);
    }
    const Json& value = member(given, key);
    const bool means_null = given.contains(key) && member(parameter.schema, "nullable") == true;
    if (value.is_null() && !means_null) {
      if (parameter.required) throw argument_error(parameter, tool, "gate.missing_argument");
      continue;
    }
    std::optional<Json> fit = fitted(value, parameter.schema, repair);
    if (!fit && repair && is_content_as_value(tool, parameter, value)) {
      json_content = &parameter;
      fit.emplace(value.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n");
    }
    if (!fit) throw argument_error(parameter, tool, "gate.wrong_type");
    result.values[parameter.name] = std::move(*fit);
  }
  if (json_content != nullptr && !names_json_file(text_at(result.values, "path")))
    throw argument_error(*json_content, tool, "gate.wrong_type");
  if (is_open) {
    for (const std::string& name : std::exchange(result.ignored, {})) result.values[name] = given[name];
  }
  return result;
}

bool is_read_only(Tool::Kind kind) {
  using Kind = Tool::Kind;
  return kind == Kind::read || kind == Kind::search || kind == Kind::fetch || kind == Kind::instruct ||
         kind == Kind::plan;
}

std::vector<std::string> meaningful_extras(const std::vector<std::string>& ignored, const Json& given,
                                           const Json& fitted, bool makes_new_file) {
  std::vector<std::string> names = ignored;
  std::erase_if(names, [&](const std::string& name) {
    const Json& value = member(given, name);
    return asks_for_nothing(snake_case(name), value, makes_new_file) ||
           repeats_another(snake_case(name), value, fitted);
  });
  return names;
}

Error extra_arguments_error(const Tool& tool, const std::vector<std::string>& extras) {
  const std::string complaint =
      prompt("gate.unknown_argument", fmt::arg("tool", tool.name), fmt::arg("extras", join(extras, ", ")),
             fmt::arg("names", parameter_names(tool.parameters)));
  return Error{tool.usage_hint.empty() ? complaint : complaint + " " + tool.usage_hint};
}

}  // namespace automata
