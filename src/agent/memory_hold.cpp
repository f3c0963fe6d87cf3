#include <algorithm>
#include <array>

#include "agent/hooks.hpp"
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
  const std::string text = ascii_lower(trim(request));
  // With か or も after it, such a word means "some" or "every".
  const auto asks_with = [&](const std::string& word) {
    return contains(text, word) && !contains(text, word + "か") && !contains(text, word + "も");
  };
  return asks_without_telling(request) &&
         (is_among(text.substr(0, text.find_first_of(" '")), "what where when who which") ||
          std::ranges::any_of(std::array{"何", "どこ", "いつ", "誰", "だれ", "だっけ"}, asks_with));
}

}  // namespace

void MemoryHold::before_step(StepGuide& guide) {
  const std::span<const Entry> turn = conversation_.last_turn();
  const entry::Prompt& asked = *turn.front().as<entry::Prompt>();
  const auto* last = turn.back().as<entry::Result>();
  const bool has_just_served = last != nullptr && last->ok && is_among(last->tool, "remember recall remind");
  if (has_just_served || asks_without_telling(asked.text)) guide.barred_tools.emplace_back("remember");
  if (asks_for_a_fact(asked.text)) {
    guide.subjects["manage_state"] = {"list"};
    guide.barred_tools.emplace_back("update_memory");
  }
  if (has_just_served || (turn.size() == 1 && contains(asked.context, prompt_text("memory.recalled"))))
    guide.barred_tools.emplace_back("recall");
}

}  // namespace automata
