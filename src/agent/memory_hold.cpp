#include <algorithm>
#include <array>

#include "agent/aided_turn.hpp"
#include "agent/hooks.hpp"
#include "agent/request_words.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

// Stricter than RequestReading::only_asks, which passes over a statement beside the question.
bool asks_without_telling(const std::string& request) {
  const std::string text = ascii_lower(fold_width(trim(request)));
  const bool has_statement = contains(text, ". ") || contains(text, "。") || contains(text, "\n");
  return text.ends_with('?') && !has_statement && !contains(text, "remember") && !contains(text, "覚え");
}

bool asks_for_a_fact(const std::string& request) {
  const std::string text = ascii_lower(fold_width(trim(request)));
  if (asks_a_favour(text) || text.starts_with("what about") || contains(text, "remind me")) return false;
  // With か or も after it, such a word means "some" or "every".
  const auto asks_with = [&](const std::string& word) {
    return contains(text, word) && !contains(text, word + "か") && !contains(text, word + "も");
  };
  return asks_without_telling(request) &&
         (is_among(text.substr(0, text.find_first_of(" '")), "what where when who which") ||
          std::ranges::any_of(std::array{"何", "どこ", "いつ", "誰", "だれ", "だっけ"}, asks_with));
}

// The model's own words do not count, since those are what it makes up.
bool gives_an_address(const Entry& item) {
  const auto holds_one = [](std::string_view text) { return contains(text, "://"); };
  if (const auto* asked = item.as<entry::Prompt>())
    return holds_one(asked->with_attachments()) || holds_one(asked->context);
  if (const auto* note = item.as<entry::Note>()) return holds_one(note->text);
  if (const auto* result = item.as<entry::Result>()) return holds_one(result->text);
  if (const auto* summary = item.as<entry::Summary>()) return holds_one(summary->text);
  const auto* announcement = item.as<entry::Announcement>();
  return announcement != nullptr && holds_one(announcement->said.text);
}

}  // namespace

void MemoryHold::before_step(StepGuide& guide) {
  const std::span<const Entry> turn = conversation_.last_turn();
  const entry::Prompt& asked = *turn.front().as<entry::Prompt>();
  const auto* last = turn.back().as<entry::Result>();
  const bool has_just_served = last != nullptr && last->ok && is_among(last->tool, "remember recall remind");
  const bool is_all_said = !is_steered(turn);
  if (has_just_served || (is_all_said && asks_without_telling(asked.text)))
    guide.barred_tools.emplace_back("remember");
  if (is_all_said && asks_for_a_fact(asked.text)) {
    guide.subjects["manage_state"] = guide.subjects["remind"] = {"list"};
    guide.barred_tools.emplace_back("update_memory");
    const bool may_name_a_site = contains(asked.text, ".");
    if (!may_name_a_site && std::ranges::none_of(conversation_.entries(), gives_an_address))
      guide.barred_tools.emplace_back("fetch_page");
  }
  if (has_just_served || (turn.size() == 1 && contains(asked.context, prompt_text("memory.recalled"))))
    guide.barred_tools.emplace_back("recall");
}

}  // namespace automata
