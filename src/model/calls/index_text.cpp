#include "model/calls/index_text.hpp"

#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/model.hpp"

namespace automata {
namespace {

std::string index_line(const IndexItem& item, std::size_t most_bytes) {
  std::string whole;
  for (const std::string_view line : split_lines(item.description)) {
    if (!trim(line).empty()) whole.append(whole.empty() ? "" : " ").append(trim(line));
  }
  std::string_view shown = utf8_head(whole, most_bytes);
  if (shown.size() == whole.size() || shown.empty())
    return fmt::format("\n  - {}{}{}", item.name, shown.empty() ? "" : ": ", shown);
  if (const std::size_t stop = shown.rfind(". "); stop != std::string_view::npos)
    return fmt::format("\n  - {}: {}.", item.name, shown.substr(0, stop));
  if (const std::size_t space = shown.rfind(' '); space != std::string_view::npos && space > most_bytes / 2)
    shown = shown.substr(0, space);
  return fmt::format("\n  - {}: {}...", item.name, shown);
}

}  // namespace

std::string index_text(const std::vector<IndexItem>& items, int most_tokens) {
  for (const std::size_t most_bytes : {4096, 400, 160, 80, 40}) {
    std::string text;
    for (const IndexItem& item : items) text += index_line(item, most_bytes);
    if (estimate_tokens(text) <= most_tokens) return text;
  }
  std::string text;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (estimate_tokens(text) > most_tokens)
      return text + "\n  " + prompt("index.more", fmt::arg("count", items.size() - at));
    text += index_line(items[at], 0);
  }
  return text;
}

std::vector<IndexItem> search_index(const std::vector<IndexItem>& items, std::string_view query) {
  const std::string words = ascii_lower(replace_all(replace_all(utf8_head(query, 200), "_", " "), "-", " "));
  std::vector<IndexItem> best;
  std::ptrdiff_t most = 1;
  for (const IndexItem& item : items) {
    const std::string text = ascii_lower(item.name + " " + item.description);
    const std::ptrdiff_t held = std::ranges::count_if(
        split(words, ' '), [&](std::string_view word) { return !word.empty() && contains(text, word); });
    if (held > most) best.clear();
    if (held >= most) best.push_back(item);
    most = std::max(most, held);
  }
  return best;
}

}  // namespace automata
