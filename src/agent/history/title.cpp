#include "agent/history/title.hpp"

#include <algorithm>

#include "base/key_words.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

// Whether the request has at least half of the title's key words.
bool is_drawn_from(std::string_view request, std::string_view title) {
  const std::string text = ascii_lower(fold_width(request));
  const std::vector<std::string> keys = key_words_of(title);
  const auto shared =
      std::ranges::count_if(keys, [&](const std::string& key) { return contains(text, key); });
  return shared > 0 && 2 * shared >= std::ssize(keys);
}

}  // namespace

std::string title_from(std::string_view text) {
  constexpr std::size_t kMaxBytes = 60;
  const std::string_view line = first_line(trim(text));
  std::string_view head = utf8_head(line, kMaxBytes);
  const std::size_t last_space = head.rfind(' ');
  if (head.size() < line.size() && last_space != std::string_view::npos && last_space > kMaxBytes / 2)
    head = head.substr(0, last_space);
  return std::string(trim(head));
}

std::string title_for(const entry::Prompt& asked) {
  if (asked.attached.empty()) return title_from(asked.text);
  return title_from(fmt::format("{}: {}", asked.attached.front().name, trim(asked.text)));
}

std::string ask_for_title(ContextKeeper& context, std::string_view request, const std::stop_token& stop) {
  constexpr int kMaxTokens = 16;
  constexpr int kMaxWords = 8;
  try {
    std::string title = context.ask_aside(prompt("title.question"), kMaxTokens, stop);
    for (const std::string_view mark : {"Title:", "\"", "*", "#", "「", "」"})
      title = replace_all(title, mark, "");
    title = title_from(title);
    if (title == prompt("turn.bridge")) return "";               // A weak model may only echo its last words.
    if (std::ranges::count(title, ' ') >= kMaxWords) return "";  // It has begun to answer instead.
    if (title.ends_with('.')) title.pop_back();
    // A weak model often names a worked example.
    if (context.model().shows_examples() && !is_drawn_from(request, title)) return "";
    return title.find_first_of("<{`") == std::string::npos ? title : "";  // The start of a call is no title.
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return "";  // If the server is really at fault, the step that follows will say so.
  }
}

}  // namespace automata
