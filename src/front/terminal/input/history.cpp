#include "front/terminal/input/editor.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace automata::terminal {

std::vector<std::string> load_history(const fs::path& file) {
  const std::string content = read_file_head(file, kMaxHistoryBytes).value_or("");
  std::vector<std::string> messages;
  for (const std::string_view line : split_lines(content)) {
    const std::optional<Json> entry = parse_json(line);
    if (!entry) continue;
    if (const std::string text = text_at(*entry, "text"); !text.empty()) {
      messages.push_back(replace_all(text, "\r", ""));
    }
  }
  return messages;
}

void add_to_history(const fs::path& file, const std::string& message) {
  const std::string entry = dump({{"text", message}}) + "\n";
  if (entry.size() > kMaxHistoryBytes / 8) return;
  private_directory(file.parent_path());
  const Fd created = try_lock(file);  // For its owner alone from the start; replace_file keeps the mode.
  std::error_code ignored;
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);

  std::string content = read_file_head(file, kMaxHistoryBytes).value_or("");
  if (content.ends_with(entry)) return;
  content.erase(content.rfind('\n') + 1);
  content += entry;
  std::string_view kept = content;
  for (std::size_t count = split_lines(kept).size();
       count > kMaxHistoryEntries || kept.size() > kMaxHistoryBytes; --count) {
    kept.remove_prefix(kept.find('\n') + 1);
  }
  replace_file(file, kept);
}

}  // namespace automata::terminal
