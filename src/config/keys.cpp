#include "config/keys.hpp"

#include "base/text.hpp"
#include "config/host_values.hpp"
#include "config/names.hpp"
#include "config/time_values.hpp"
#include "config/voice_values.hpp"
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

template <class Table, class Field, class Read>
KeyReader table_key(Table Settings::* table, Field Table::* field, const Read& read) {
  return [=](Value value) {
    return [=, result = Field(std::invoke(read, value))](SettingsDraft& draft) {
      draft.settings.*table.*field = result;
    };
  };
}

KeyReader file_key(fs::path SettingsDraft::* field) {
  return [=](Value value) {
    return [=, path = value.path(value.text())](SettingsDraft& draft) { draft.*field = path; };
  };
}

auto integer_from(int least, int most = 1'000'000'000) {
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

std::string read_url(Value value, const std::string& example) {
  std::string url = value.text();
  if (contains(url, {"\0", 1}) || !parse_url(url)) value.reject("a URL such as \"" + example + "\"");
  return url;
}

std::string read_root_url(Value value, const std::string& example) {
  std::string url = read_url(value, example);
  while (url.ends_with('/')) url.pop_back();
  return url;
}

std::string read_base_url(Value value) { return read_root_url(value, "http://localhost:8080/v1"); }

// With "", a profile takes back what the top of the file has set.
auto unless_empty(std::string (*read)(Value, const std::string&), const char* example) {
  return [=](Value value) { return value.text().empty() ? std::string() : read(value, example); };
}

fs::path read_memory_path(Value value) {
  if (value.text().empty()) return {};
  fs::path path = value.path(value.text());
  std::error_code ignored;
  if (value.text().ends_with('/') || fs::is_directory(path, ignored))
    value.reject("a file such as \"memory.sqlite\", and no directory");
  return path;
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
  if (value.text().empty()) value.reject("a directory, or \".\" for the current one");
  return real_path(expand_home(value.text()));
}

std::string read_time_zone(Value value) {
  if (!is_time_zone(value.text())) value.reject("a time zone such as \"Asia/Tokyo\"");
  return value.text();
}

ToolMode read_tool_mode(Value value) { return static_cast<ToolMode>(value.choice(tool_mode_names())); }
SandboxMode read_sandbox(Value value) { return static_cast<SandboxMode>(value.choice(sandbox_mode_names())); }

std::map<std::string, KeyReader> keys_in_tables() {
  const auto memory = [](auto field, const auto& read) { return table_key(&Settings::memory, field, read); };
  const auto web = [](auto field, const auto& read) { return table_key(&Settings::web, field, read); };
  const auto beat = [](auto field, const auto& read) { return table_key(&Settings::heartbeat, field, read); };
  const auto notify = [](auto field, const auto& read) { return table_key(&Settings::notify, field, read); };
  return {
      {"memory.enabled", memory(&MemorySettings::enabled, &SettingValue::boolean)},
      {"memory.path", memory(&MemorySettings::path, read_memory_path)},
      {"memory.embedding_url",
       memory(&MemorySettings::embedding_url, unless_empty(read_root_url, "http://localhost:8081/v1"))},
      {"memory.embedding_model", memory(&MemorySettings::embedding_model, read_model)},
      {"web.search_url", web(&WebSettings::search_url, unless_empty(read_root_url, "http://localhost:8888"))},
      {"web.allow_hosts", web(&WebSettings::allow_hosts, read_hosts)},
      {"web.host_names", web(&WebSettings::host_names, read_hosts)},
      {"heartbeat.slow_at", beat(&HeartbeatSettings::slow_at, read_time_of_day)},
      {"heartbeat.check_in_every", beat(&HeartbeatSettings::check_in_every, read_interval)},
      {"heartbeat.quiet_hours", beat(&HeartbeatSettings::quiet_hours, read_hours)},
      {"notify.webhook_url",
       notify(&NotifySettings::webhook_url, unless_empty(read_url, "https://example.com/hook"))},
      {"notify.ntfy_url",
       notify(&NotifySettings::ntfy_url, unless_empty(read_root_url, "https://ntfy.sh/TOPIC"))},
      {"notify.desktop", notify(&NotifySettings::desktop, &SettingValue::boolean)},
  };
}

std::map<std::string, KeyReader> keys_of_devices() {
  const auto edge = [](auto field, const auto& read) { return table_key(&Settings::edge, field, read); };
  const auto speech = [](auto field, const auto& read) { return table_key(&Settings::speech, field, read); };
  const auto read_engine = [](Value value) {
    if (value.is_text() && value.text().empty()) return std::string();
    return one_of({"openai", "voicevox", "coeiroink", "piper", "espeak-ng", "none"})(value);
  };
  return {
      {"edge.enabled", edge(&EdgeSettings::enabled, &SettingValue::boolean)},
      {"edge.host", edge(&EdgeSettings::host, read_listening_host)},
      {"edge.port", edge(&EdgeSettings::port, integer_from(0, 65535))},
      {"edge.origins", edge(&EdgeSettings::origins, read_origins)},
      {"edge.tls_certificate", edge(&EdgeSettings::tls_certificate, read_optional_path)},
      {"edge.tls_key", edge(&EdgeSettings::tls_key, read_optional_path)},
      {"edge.keep_media", edge(&EdgeSettings::keep_media, &SettingValue::boolean)},
      {"edge.watch_every", edge(&EdgeSettings::watch_every, read_watch_interval)},
      {"speech.stt_url",
       speech(&SpeechSettings::stt_url, unless_empty(read_url, "http://localhost:8080/inference"))},
      {"speech.stt_model", speech(&SpeechSettings::stt_model, &SettingValue::text)},
      {"speech.language", speech(&SpeechSettings::language, read_spoken_language)},
      {"speech.tts_url",
       speech(&SpeechSettings::tts_url, unless_empty(read_root_url, "http://localhost:50021"))},
      {"speech.tts_engine", speech(&SpeechSettings::tts_engine, read_engine)},
      {"speech.tts_model", speech(&SpeechSettings::tts_model, &SettingValue::text)},
      {"speech.voice", speech(&SpeechSettings::voice, read_voice)},
      {"speech.api_key_env", speech(&SpeechSettings::api_key_env, &SettingValue::text)},
      {"speech.speed", speech(&SpeechSettings::speed, [](Value value) { return value.number(0.5, 2); })},
  };
}

std::map<std::string, KeyReader> keys_outside_tables() {
  const auto boolean = &SettingValue::boolean;
  return {
      {"model", key(&Settings::model, read_model)},
      {"base_url", key(&Settings::base_url, read_base_url, /*names_server=*/true)},
      {"api_key_env", key(&Settings::api_key_env, &SettingValue::text)},
      {"backend", key(&Settings::backend, one_of({"llama-cpp", "mlx", "mlx-vlm", "router"}))},
      {"auto_start", key(&Settings::auto_start, boolean, /*names_server=*/true)},
      {"parallel", key(&Settings::parallel, integer_from(1, 256))},
      {"server_args", key(&Settings::server_args, &SettingValue::texts)},
      {"vision_model", key(&Settings::vision_model, read_model)},
      {"subagent_tools", key(&Settings::subagent_tools, read_subagent_tools)},
      {"temperature", key(&Settings::temperature, [](Value value) { return value.number(0, 2); })},
      {"max_tokens", key(&Settings::max_tokens, integer_from(1))},
      {"max_steps", key(&Settings::max_steps, integer_from(1))},
      {"max_context_chars", key(&Settings::max_context_chars, integer_from(500))},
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
      {"sandbox_readable", key(&Settings::sandbox_readable, read_paths)},
      {"sandbox_env", key(&Settings::sandbox_env, &SettingValue::texts)},
      {"secret_files", key(&Settings::secret_files, &SettingValue::texts)},
      {"undo_budget_mb", key(&Settings::undo_budget_mb, integer_from(1))},
      {"undo_exclude", key(&Settings::undo_exclude, &SettingValue::texts)},
      {"instructions_file", file_key(&SettingsDraft::instructions_file)},
      {"workflow_file", file_key(&SettingsDraft::workflow_file)},
      {"skills",
       [](Value value) { return [on = value.boolean()](SettingsDraft& draft) { draft.wants_skills = on; }; }},
      {"planning", key(&Settings::planning, boolean)},
      {"debug", key(&Settings::debug, boolean)},
      {"language", key(&Settings::language, one_of({"en", "ja"}))},
      {"timezone", key(&Settings::timezone, read_time_zone)},
      {"ambiguous_width", key(&Settings::ambiguous_width, integer_from(1, 2))},
  };
}

}  // namespace

std::map<std::string, KeyReader> settings_keys() {
  std::map<std::string, KeyReader> keys = keys_outside_tables();
  keys.merge(keys_in_tables());
  keys.merge(keys_of_devices());
  return keys;
}

}  // namespace automata
