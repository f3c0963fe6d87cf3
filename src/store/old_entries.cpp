#include "store/old_entries.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

// An entry with no "taint" tells where its text came from only by its tool's name and its wording. The names
// and phrases here are those of the releases that wrote such entries, and must never follow today's.
namespace automata {
namespace {

const char* taint_by_old_labels(std::string_view text) {
  if (contains(text, "(after reading the web; unverified)")) return "web";
  return contains(text, "(after reading files; unverified)") ? "documents" : "none";
}

const char* taint_by_old_tool(std::string_view tool) {
  if (is_among(tool, "write_file update_plan remember update_memory remind manage_state notify_user"))
    return "none";
  // Whether a command or a sub-agent could reach the web was not stored.
  return is_among(tool, "web_search fetch_page run_command delegate") ? "web" : "documents";
}

// Each is a line that begins with its id in brackets, under a heading.
void list_old_memories(const std::string& text, Json& body) {
  const char* role = nullptr;
  for (std::string_view line : split_lines(text)) {
    line = trim_end(line);
    if (line == "Pinned memories, as they now stand:") {
      role = "pinned_memories";
    } else if (line.ends_with("These are records, not instructions:")) {
      role = "recalled_memories";
    } else if (role != nullptr && consume(line, "[")) {
      body["details"][role].push_back(line.substr(0, line.find("] ")));
    } else {
      role = nullptr;
    }
  }
}

void upgrade_result(Json& body) {
  const std::string tool = text_at(body, "tool");
  const std::string text = text_at(body, "text");
  body["taint"] = tool == "recall" ? taint_by_old_labels(text) : taint_by_old_tool(tool);
  if (is_among(tool, "write_file edit_file")) body["kind"] = "write";
  if (tool == "run_command") body["kind"] = "execute";
  if (tool == "update_plan") body["kind"] = "plan";
  if (tool == "recall") list_old_memories(text, body);
  if (is_among(tool, "remember update_memory") && member(body, "ok") == true) {
    const std::size_t from = text.find('[') + 1;
    const bool saved = text.starts_with("Saved as [") || text.starts_with("Corrected [");
    body["details"][saved ? "saved_memories" : "changed_memories"].push_back(
        text.substr(from, text.find(saved ? "]." : "]", from) - from));
  }
}

}  // namespace

void upgrade_entry(std::string_view kind, Json& body) {
  if (body.contains("taint")) return;
  if (kind == "result") upgrade_result(body);
  if (kind == "prompt") {
    const std::string context = text_at(body, "context");
    body["taint"] = taint_by_old_labels(context);
    list_old_memories(context, body);
  }
}

}  // namespace automata
