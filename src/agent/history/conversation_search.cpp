#include <algorithm>

#include "automata/conversations.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

// Folding is most of a search's time, and changes no ASCII.
std::string in_plain_width(std::string_view text) {
  return count_characters(text) == text.size() ? std::string(text) : fold_width(text);
}

std::string folded_for_search(std::string_view text) { return ascii_lower(in_plain_width(text)); }

// Empty if `wanted` is not there. Lower case moves no byte, so the excerpt keeps its capitals.
std::string excerpt_around(std::string_view text, const std::string& wanted) {
  constexpr std::size_t kBefore = 30;
  constexpr std::size_t kAfter = 120;
  const std::string plain = in_plain_width(text);
  const std::size_t at = ascii_lower(plain).find(wanted);
  if (at == std::string::npos) return "";
  const std::string_view all = plain;
  std::string excerpt = at > kBefore ? "…" : "";
  excerpt.append(utf8_tail(all.substr(0, at), kBefore)).append(utf8_head(all.substr(at), kAfter));
  std::ranges::replace(excerpt, '\n', ' ');
  return excerpt;
}

std::string first_excerpt(Database& store, const std::string& id, const std::string& wanted) {
  Rows rows = store.query(
      "SELECT json_extract(body, '$.text') FROM entries WHERE conversation = ?"
      " AND kind IN ('prompt', 'response', 'announcement') AND json_valid(body) ORDER BY id",
      id);
  std::string excerpt;
  while (excerpt.empty() && rows.next()) excerpt = excerpt_around(rows.text(0), wanted);
  return excerpt;
}

}  // namespace

std::vector<ConversationInfo> search_conversations(const Settings& settings, const std::string& text,
                                                   int limit) {
  const std::string wanted(trim(folded_for_search(text)));
  Database store = open_store();
  std::vector<ConversationInfo> found;
  for (ConversationInfo& info : list_conversations(settings, /*limit=*/-1)) {
    if (std::ssize(found) >= limit) break;
    const bool is_in_title = contains(folded_for_search(info.title), wanted);
    if (!is_in_title) info.excerpt = first_excerpt(store, info.id, wanted);
    if (is_in_title || !info.excerpt.empty()) found.push_back(std::move(info));
  }
  return found;
}

}  // namespace automata
