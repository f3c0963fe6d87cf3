#include "agent/loop/extra_arguments.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "model/calls/text_form.hpp"
#include "model/calls/tool_names.hpp"

namespace automata {
namespace {

// Models bring these from other agents' tools. Any argument that is not understood here stops the call.
constexpr std::string_view kRemarks =
    "description explanation reason reasoning justification thought purpose line_count language timeout_ms";

// Names, and the values with which they ask for what our tools do anyway.
constexpr auto kAsWeDo = std::to_array<std::pair<std::string_view, std::string_view>>({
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
  return std::ranges::any_of(kAsWeDo, [&](const auto& known) {
    return is_among(name, known.first) && is_among(text, known.second);
  });
}

// As `file_path` beside `path`.
bool repeats_another(const std::string& name, const Json& value, const Json& fitted) {
  return value == member(fitted, "path") && is_among(name, "file file_path filepath filename file_name");
}

}  // namespace

bool only_looks(std::string_view tool) {
  return is_among(tool, "read_file list_dir grep glob web_search fetch_page recall use_skill update_plan");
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

Error complaint_about_extras(const ToolSpec& tool, const std::vector<std::string>& extras) {
  std::vector<std::string> names;
  for (const SchemaField& field : parameters_of(tool.parameters)) names.push_back(field.marked_name());
  const std::string complaint =
      prompt("gate.unknown_argument", fmt::arg("tool", tool.name), fmt::arg("extras", join(extras, ", ")),
             fmt::arg("names", join(names, ", ")));
  return Error{tool.name == "write_file" ? complaint + " " + prompt("write.replaces_all") : complaint};
}

}  // namespace automata
