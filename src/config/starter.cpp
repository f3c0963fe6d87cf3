#include "automata/error.hpp"
#include "automata/settings.hpp"
#include "os/files.hpp"

namespace automata {

void write_starter_settings(const fs::path& file) {
  // The text of agent.toml.example. A test holds the two together.
  constexpr std::string_view kStarter =
      R"(# Settings of local-automata, read from agent.toml. To change one, take away its "#".
# docs/settings.md has them all. A key belongs to the last [table] above it, so add the plain ones at the top.

## The model
# model = "unsloth/Qwen3.5-4B-GGUF"      # a name, a Hugging Face repository or a GGUF file
# base_url = "http://localhost:8080/v1"  # any OpenAI-compatible server
# auto_start = true                      # start llama.cpp or MLX when nothing answers there
# temperature = 0.2
# enable_thinking = false

## The work. The system prompt is AGENTS.md, if this directory has one
# workdir = "."                          # work in this directory itself, and not under workspace/
# tools = ["read_file", "write_file", "edit_file", "list_dir", "grep", "glob", "run_command"]
# ask = ["run_command"]                  # tools that need your yes at each call
# allow_install = false                  # true lets commands install packages, and use the network
# planning = true                        # have the model keep a checklist
# max_steps = 50
# language = "ja"                        # of the program's own words

## Long-term memory. docs/memory.md has more
# [memory]
# enabled = true
# path = "~/assistant/memory.sqlite"     # one store a character

## The tools web_search and fetch_page, through a SearXNG of your own. docs/web-tools.md has more
# [web]
# search_url = "http://localhost:8888"

## What `local-automata daemon` does by itself. docs/assistant.md has more
# [heartbeat]
# check_in_every = "30m"                 # look over HEARTBEAT.md, beside this file
# quiet_hours = "22:00-07:00"
# [notify]
# desktop = true
# ntfy_url = "https://ntfy.sh/a-topic-that-nobody-can-guess"

## Voice, camera and an avatar, served by the daemon. `local-automata speech` starts what hears and speaks
# [edge]
# enabled = true
# host = "0.0.0.0"                       # let a tablet in, too
# [speech]
# tts_engine = "voicevox"                # for Japanese. docs/speech.md has more
# voice = 3

## An MCP server, whose tools arrive as files_read_text_file and so on. docs/mcp.md has more
# [mcp.servers.files]
# command = "npx"
# args = ["-y", "@modelcontextprotocol/server-filesystem", "/data"]

## A profile, chosen with --profile reader
# [profiles.reader]
# tools = ["read_file", "list_dir", "grep", "glob"]
)";
  if (fs::exists(fs::symlink_status(file))) {
    throw UsageError(file.string() + " exists already. Edit it, or move it aside first.");
  }
  replace_file(file, kStarter);
}

}  // namespace automata
