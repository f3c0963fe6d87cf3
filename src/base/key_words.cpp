#include "base/key_words.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

constexpr std::string_view kCommonWords =
    "about add all also and any are been but can change could did does file files find fix "
    "folder for from get has have here how into its just know let line make many much need not "
    "now one only our out please project put said say says set should show some something still "
    "tell that the their them then there these they this under use uses want was were what whats "
    "when where which who why will with would you your";

enum class WordScript { none, ascii, katakana, kanji };

WordScript word_script_of(char32_t letter, std::string_view signs) {
  if (letter < 0x80) {
    const char sign = static_cast<char>(letter);
    return is_letter_or_digit(letter) || contains(signs, {&sign, 1}) ? WordScript::ascii : WordScript::none;
  }
  if (letter >= 0x30A1 && letter <= 0x30FC) return WordScript::katakana;
  return letter >= 0x4E00 && letter <= 0x9FFF ? WordScript::kanji : WordScript::none;
}

}  // namespace

std::vector<std::string_view> runs_of(std::string_view text, std::string_view signs) {
  std::vector<std::string_view> runs;
  for (WordScript last = WordScript::none; !text.empty();) {
    const CodePoint next = first_code_point(text);
    const WordScript script = word_script_of(next.value, signs);
    if (script != WordScript::none && script != last) runs.push_back(text.substr(0, 0));
    if (script != WordScript::none) runs.back() = {runs.back().data(), runs.back().size() + next.size};
    last = script;
    text.remove_prefix(next.size);
  }
  for (std::string_view& run : runs) run = run.substr(0, run.find_last_not_of('.') + 1);
  std::erase(runs, "");
  return runs;
}

std::vector<std::string> key_words_of(std::string_view text) {
  constexpr std::size_t kShortest = 3;  // In bytes. One kanji, which is as long, would match too much.
  const std::string folded = ascii_lower(fold_width(text));
  std::vector<std::string> keys;
  for (std::string_view word : runs_of(folded, "_")) {
    if (word.size() < kShortest || count_characters(word) == 1 || is_among(word, kCommonWords)) continue;
    for (const std::string_view ending : {"ing", "ed", "es", "s"}) {
      if (!word.ends_with(ending) || word.size() <= ending.size() + kShortest) continue;
      word.remove_suffix(ending.size());
      break;
    }
    if (std::ranges::count(keys, word) == 0) keys.emplace_back(word);
  }
  return keys;
}

}  // namespace automata
