#include "config/keys.hpp"

#include "config/names.hpp"
#include "net/url.hpp"
#include "os/clock.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

using Value = const SettingValue&;

template <class Field, class Read>
KeyReader key(Field Settings::* field, const Read& read, bool names_server = false) {
  return [=](Value value) {
    return [=, result = Field(std::invoke(read, value))](SettingsDraft& draft) {
      draft.settings.*field = result;
      draft.names_server = draft.names_server || names_server;
    };
  };
}

KeyReader file_key(fs::path SettingsDraft::* field) {
  return [=](Value value) {
    return [=, path = value.path(value.text())](SettingsDraft& draft) { draft.*field = path; };
  };
}

auto whole_number(int least, int most = 1'000'000'000) {
  return [=](Value value) { return value.integer(least, most); };
}

auto one_of(std::vector<std::string> choices) {
  return [choices = std::move(choices)](Value value) { return choices[value.choice(choices)]; };
}

std::string read_model(Value value) {
  std::string name = value.text();
  std::error_code ignored;
  if (name.empty() || !fs::exists(value.path(name), ignored)) return name;
  // A link keeps its name, by which the server finds the other parts of a split model.
  return value.path(name.substr(0, name.rfind('/') + 1) + ".") / fs::path(name).filename();
}

std::string read_base_url(Value value) {
  std::string url = value.text();
  if (!parse_url(url)) value.reject("a URL such as \"http://localhost:8080/v1\"");
  while (url.ends_with('/')) url.pop_back();
  return url;
}

std::vector<std::string> read_tool_names(Value value) {
  std::vector<std::string> names = value.texts();
  for (std::string& name : names) name = canonical_tool_name(name);
  return names;
}

std::vector<std::string> read_subagent_tools(Value value) {
  if (value.is_text() && value.text() == "all") return {"all"};
  return read_tool_names(value);
}

std::vector<std::string> read_built_in_tools(Value value) {
  std::vector<std::string> names = read_tool_names(value);
  for (const std::string& name : names) value.require_one_of(name, built_in_tool_names());
  return names;
}

std::vector<std::string> read_aids(Value value) {
  std::vector<std::string> choices = aid_names();
  choices.emplace_back("all");
  for (const std::string& name : value.texts()) value.require_one_of(name, choices);
  return value.texts();
}

std::vector<fs::path> read_paths(Value value) {
  std::vector<fs::path> paths;
  for (const std::string& given : value.texts()) paths.push_back(value.path(given));
  return paths;
}

fs::path read_workdir(Value value) {
  if (value.text().empty()) value.reject("a folder, or \".\" for the current one");
  return real_path(expand_home(value.text()));
}

std::string read_time_zone(Value value) {
  if (!is_time_zone(value.text())) value.reject("a time zone such as \"Asia/Tokyo\"");
  return value.text();
}

ToolMode read_tool_mode(Value value) { return static_cast<ToolMode>(value.choice(tool_mode_names())); }
SandboxMode read_sandbox(Value value) { return static_cast<SandboxMode>(value.choice(sandbox_mode_names())); }

}  // namespace

std::map<std::string, KeyReader> settings_keys() {
  const auto boolean = &SettingValue::boolean;
  return {
      {"model", key(&Settings::model, read_model)},
      {"base_url", key(&Settings::base_url, read_base_url, /*names_server=*/true)},
      {"api_key_env", key(&Settings::api_key_env, &SettingValue::text)},
      {"backend", key(&Settings::backend, one_of({"llama-cpp", "mlx", "mlx-vlm", "router"}))},
      {"auto_start", key(&Settings::auto_start, boolean, /*names_server=*/true)},
      {"parallel", key(&Settings::parallel, whole_number(1, 256))},
      {"server_args", key(&Settings::server_args, &SettingValue::texts)},
      {"vision_model", key(&Settings::vision_model, read_model)},
      {"subagent_tools", key(&Settings::subagent_tools, read_subagent_tools)},
      {"temperature", key(&Settings::temperature, [](Value value) { return value.number(0, 2); })},
      {"max_tokens", key(&Settings::max_tokens, whole_number(1))},
      {"max_steps", key(&Settings::max_steps, whole_number(1))},
      {"max_context_chars", key(&Settings::max_context_chars, whole_number(500))},
      {"enable_thinking", key(&Settings::enable_thinking, boolean)},
      {"stream", key(&Settings::stream, boolean)},
      {"request_timeout", key(&Settings::request_timeout, [](Value value) { return value.number(0, 1e6); })},
      {"tool_mode", key(&Settings::tool_mode, read_tool_mode)},
      {"aids_off", key(&Settings::aids_off, read_aids)},
      {"tools", key(&Settings::tools, read_built_in_tools)},
      {"ask", key(&Settings::ask, read_tool_names)},
      {"mcp_call_timeout",
       key(&Settings::mcp_call_timeout, [](Value value) { return value.number(-1e9, 1e9); })},
      {"workdir", key(&Settings::workdir, read_workdir)},
      {"allow_install", key(&Settings::allow_install, boolean)},
      {"sandbox", key(&Settings::sandbox, read_sandbox)},
      {"sandbox_network", key(&Settings::sandbox_network, boolean)},
      {"sandbox_writable", key(&Settings::sandbox_writable, read_paths)},
      {"instructions_file", file_key(&SettingsDraft::instructions_file)},
      {"workflow_file", file_key(&SettingsDraft::workflow_file)},
      {"skills",
       [](Value value) { return [on = value.boolean()](SettingsDraft& draft) { draft.wants_skills = on; }; }},
      {"planning", key(&Settings::planning, boolean)},
      {"debug", key(&Settings::debug, boolean)},
      {"language", key(&Settings::language, one_of({"en", "ja"}))},
      {"timezone", key(&Settings::timezone, read_time_zone)},
      {"ambiguous_width", key(&Settings::ambiguous_width, whole_number(1, 2))},
  };
}

}  // namespace automata
