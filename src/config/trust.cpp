#include "config/trust.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "net/url.hpp"
#include "os/files.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

// Not the real path of the file itself: a link to a trusted file must not lend its trust to another folder.
std::string trust_key(const SettingsFile& file) {
  return real_path(file.path.parent_path()) / file.path.filename();
}

// Quoted where a space or a control character could make it look like something else.
std::string as_one_word(const std::string& text) {
  const bool is_plain =
      std::ranges::all_of(text, [](unsigned char byte) { return byte > ' ' && byte != '"'; });
  return is_plain && !text.empty() ? text : dump(text);
}

// A key that stands in the file stays off the screen. One that is taken from the environment must show.
std::string as_assignments(const std::map<std::string, std::string>& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    const auto is_in_name = [lower = ascii_lower(name)](const char* word) { return contains(lower, word); };
    const bool hides = !contains(value, "${") &&
                       std::ranges::any_of(std::array{"key", "token", "secret", "passw", "auth"}, is_in_name);
    text += fmt::format(" {}={}", name, hides ? "..." : as_one_word(value));
  }
  return text.empty() ? "" : ", with" + text;
}

std::string power_of(const McpServer& server) {
  const std::string key = "mcp.servers." + as_one_word(server.name);
  if (!server.url.empty())
    return fmt::format("{} sends tool calls to {}{}", key, as_one_word(server.url),
                       as_assignments(server.headers));
  std::string command = as_one_word(server.command);
  for (const std::string& argument : server.args) command += " " + as_one_word(argument);
  return fmt::format("{} starts {} in {}, outside the sandbox{}", key, command, as_one_word(server.cwd),
                     as_assignments(server.env));
}

bool is_among(McpServer server, const std::vector<McpServer>& known) {
  const auto namesake = std::ranges::find(known, server.name, &McpServer::name);
  if (namesake == known.end()) return false;
  server.timeout = namesake->timeout;
  return server == *namesake;
}

}  // namespace

std::vector<std::string> added_powers(const SettingsDraft& without, const SettingsDraft& with,
                                      const fs::path& folder) {
  const Settings& before = without.settings;
  const Settings& after = with.settings;
  std::vector<std::string> powers;
  const auto note = [&](bool gained, std::string power) {
    if (gained) powers.push_back(std::move(power));
  };
  const auto note_path = [&](std::string_view key, const fs::path& old, const fs::path& path) {
    note(path != old && !is_within(path, folder), fmt::format("{} reaches {}", key, path.string()));
  };
  const auto has = [](const auto& list, const auto& item) { return std::ranges::count(list, item) > 0; };

  note(after.auto_start && !before.auto_start, "auto_start starts a model server");
  note(after.server_args != before.server_args,
       fmt::format("server_args passes to the server: {}", fmt::join(after.server_args, " ")));
  // The user's key would go along, even to another port of this machine.
  note(after.base_url != before.base_url &&
           (!parse_url(after.base_url)->is_loopback() || !after.api_key_env.empty()),
       "base_url sends your messages and files to " + after.base_url);
  note(after.api_key_env != before.api_key_env, fmt::format("api_key_env sends ${}", after.api_key_env));
  note(after.sandbox != before.sandbox && after.sandbox == SandboxMode::off, "sandbox is off for commands");
  note(after.sandbox != before.sandbox && after.sandbox == SandboxMode::landlock,
       "sandbox is the weaker Landlock");
  note(after.sandbox_network && !before.sandbox_network, "sandbox_network gives commands the network");
  note(after.allow_install && !before.allow_install,
       "allow_install gives commands the network, to install packages");
  for (const fs::path& path : after.sandbox_writable) {
    note(!has(before.sandbox_writable, path), "sandbox_writable lets commands write " + path.string());
  }
  for (const std::string& tool : before.ask) note(!has(after.ask, tool), "ask no longer covers " + tool);
  note(has(after.tools, "run_command") && !has(before.tools, "run_command"), "tools adds run_command");
  for (const McpServer& server : after.mcp_servers)
    note(!is_among(server, before.mcp_servers), power_of(server));
  note_path("workdir", before.workdir, after.workdir);
  note_path("instructions_file", without.instructions_file, with.instructions_file);
  note_path("workflow_file", without.workflow_file, with.workflow_file);
  return powers;
}

bool is_trusted(const SettingsFile& file) {
  return open_store()
      .query("SELECT 1 FROM trusted_settings WHERE path = ? AND digest = ?", trust_key(file),
             sha256(file.text))
      .next();
}

void remember_trust(const SettingsFile& file) {
  open_store().execute("REPLACE INTO trusted_settings VALUES (?, ?)", trust_key(file), sha256(file.text));
}

}  // namespace automata
