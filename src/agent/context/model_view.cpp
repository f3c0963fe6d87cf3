#include <algorithm>
#include <filesystem>
#include <ranges>

#include "agent/context/request_builder.hpp"
#include "base/json.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

// `text` has plain line ends, and no blank space at its end.
bool shows_file(const Entry& item, const std::string& name, std::string_view text) {
  const auto is_the_text = [&](std::string_view shown) { return trim_end(as_plain_lines(shown)) == text; };
  const auto holds_it_fenced = [&](std::string_view message) {
    return contains(message, name) && contains(message, fmt::format("```\n{}\n```", text));
  };
  const auto writes_it = [&](const ToolCall& call) {
    return contains(text_at(call.arguments, "path"), name) && is_the_text(text_at(call.arguments, "content"));
  };
  return std::visit(Overloaded{[&](const entry::Prompt& asked) {
                                 return holds_it_fenced(asked.context + asked.with_attachments());
                               },
                               [&](const entry::Note& note) { return holds_it_fenced(note.text); },
                               [&](const entry::Summary& summary) { return holds_it_fenced(summary.text); },
                               [&](const entry::Response& response) {
                                 return std::ranges::any_of(response.message.calls, writes_it);
                               },
                               [&](const entry::Result& result) {
                                 return contains(result.subject, name) && is_the_text(result.text);
                               },
                               [](const auto&) { return false; }},
                    item.body);
}

std::optional<std::int64_t> entry_showing(const Conversation& conversation, const std::string& path,
                                          std::string_view content) {
  const std::span<const Entry> entries = unsummarised(conversation.entries());
  const Entry* reply = last_entry<entry::Response>(entries);
  if (reply == nullptr) return std::nullopt;
  const std::string name = std::filesystem::path(path).filename();
  const std::string text(trim_end(as_plain_lines(content)));
  bool was_changed = false;
  for (const Entry& item : entries.first(reply - entries.data()) | std::views::reverse) {
    if (shows_file(item, name, text)) return item.id;
    // If the file is as it was before the model changed it, someone has taken that change back.
    if (was_changed && item.as<entry::Response>() != nullptr) break;
    if (const auto* result = item.as<entry::Result>())
      was_changed = was_changed || std::ranges::count(result->changes, path, &FileChange::path) > 0;
  }
  return std::nullopt;
}

}  // namespace

ModelView view_of_model(const Conversation& conversation) {
  const std::span<const Entry> entries = unsummarised(conversation.entries());
  const Entry* reply = last_entry<entry::Response>(entries);
  if (reply == nullptr) return {};
  return {entries.front().id, reply->id, std::bind_front(entry_showing, std::cref(conversation))};
}

}  // namespace automata
