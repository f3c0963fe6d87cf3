#include "aids/request_words.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

bool asks_a_favour(std::string_view text) {
  return std::ranges::any_of(split("can you,could you,would you,will you,why not,how about,くれ,もらえ", ','),
                             [&](std::string_view part) { return contains(text, part); }) &&
         !contains(text, "教えて");
}

}  // namespace

bool asks_without_telling(std::string_view request) {
  const std::string text = ascii_lower(fold_width(trim(request)));
  const bool has_statement = contains(text, ". ") || contains(text, "。") || contains(text, "\n");
  return text.ends_with('?') && !has_statement && !contains(text, "remember") && !contains(text, "覚え");
}

bool asks_for_a_fact(std::string_view request) {
  const std::string text = ascii_lower(fold_width(trim(request)));
  if (asks_a_favour(text) || text.starts_with("what about") || contains(text, "remind me")) return false;
  // With か or も after it, such a word means "some" or "every".
  const auto asks_with = [&](const std::string& word) {
    return contains(text, word) && !contains(text, word + "か") && !contains(text, word + "も");
  };
  return asks_without_telling(request) &&
         (is_among(text.substr(0, text.find_first_of(" '")), "how what where when who whose which") ||
          std::ranges::any_of(std::array{"何", "どこ", "いつ", "誰", "だれ", "いくつ", "いくら", "だっけ"},
                              asks_with));
}

}  // namespace automata
