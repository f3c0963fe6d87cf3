#include "assistant/notify/near_repeat.hpp"

#include <algorithm>

#include "agent/aids/request_words.hpp"
#include "assistant/time/phrases.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "speech/letters.hpp"

namespace automata::assistant {

bool resembles(std::string_view text, std::string_view earlier) {
  const std::vector<std::string> words = key_words_of(text);
  const std::vector<std::string> old_words = key_words_of(earlier);
  const auto shared = std::ranges::count_if(
      words, [&](const std::string& word) { return std::ranges::count(old_words, word) > 0; });
  if (shared == 0) return bare_letters(text) == bare_letters(earlier);
  return 2 * shared >= std::min(std::ssize(words), std::ssize(old_words));
}

bool seems_to_say_nothing(std::string_view text) {
  constexpr std::size_t kMostLetters = 40;
  const std::u32string letters = bare_letters(text);
  if (letters.size() > kMostLetters) return false;
  return letters == U"ok" ||
         holds_any(ascii_lower(text),
                   "heartbeat_ok|nothing|all clear|no issues|特にありません|異常なし|問題ありません");
}

bool holds_news(std::string_view text, std::string_view earlier, const AskYesOrNo& ask) {
  return ask(prompt(earlier.empty() ? "report.says_something" : "report.is_news",
                    fmt::arg("earlier", earlier), fmt::arg("text", text))) != false;
}

}  // namespace automata::assistant
