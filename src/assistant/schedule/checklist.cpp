#include "assistant/schedule/checklist.hpp"

#include <fmt/format.h>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/time_words.hpp"
#include "base/unicode.hpp"
#include "config/text_file.hpp"
#include "speech/letters.hpp"

namespace automata::assistant {
namespace {

std::string without_comments(std::string_view text) {
  text = trim(text);
  if (const std::size_t end = text.find("\n---", 3);
      text.starts_with("---\n") && end != std::string_view::npos) {
    // Between two rules there may be a list instead.
    const std::string_view first = first_line(text.substr(4));
    if (contains(first, ":") && !contains(first.substr(0, first.find(':')), " ")) text.remove_prefix(end + 4);
  }
  std::string kept;
  for (std::size_t open = text.find("<!--"); open != std::string_view::npos; open = text.find("<!--")) {
    const std::size_t close = text.find("-->", open);
    if (close == std::string_view::npos) break;
    kept += text.substr(0, open);
    text.remove_prefix(close + 3);
  }
  return kept.append(text);
}

std::string_view without_bullet(std::string_view line) {
  if (auto rest = line; take_number(rest) && take_word(rest, ".|)")) return rest;
  take_word(line, "-|*|+|・");
  return line;
}

bool is_heading(std::string_view line, std::string_view next) {
  const bool is_underlined = next.starts_with("===");
  // "#12 is still open" is no heading, but "#見出し" is meant as one.
  const bool is_numbered = line.size() > 1 && line[1] >= '0' && line[1] <= '9';
  return (line.starts_with('#') && !is_numbered) || is_underlined;
}

}  // namespace

std::string open_part_of_checklist(std::string_view markdown) {
  const std::string text = without_comments(markdown);
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string kept;
  bool has_work = false;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string folded = ascii_lower(fold_width(lines[at]));
    const std::string_view line = trim(folded);
    const std::string_view item = without_bullet(line);
    if (item.starts_with("[x]") || bare_letters(item).empty()) continue;
    const bool is_fence = line.starts_with("```");
    has_work = has_work || (!is_fence && !is_heading(line, at + 1 < lines.size() ? trim(lines[at + 1]) : ""));
    if (!is_fence) kept.append(trim_end(lines[at])).append("\n");
  }
  return has_work ? std::string(trim_end(kept)) : "";
}

std::string read_checklist(const std::filesystem::path& file) {
  constexpr std::size_t kMostBytes = 16 << 10;
  if (std::error_code unknown; !std::filesystem::exists(file, unknown)) return "";
  std::string checklist = open_part_of_checklist(read_text_file(file));
  if (checklist.size() > kMostBytes)
    throw UsageError(fmt::format("{} is over the limit of 16 KiB. Shorten it.", file.string()));
  return checklist;
}

}  // namespace automata::assistant
