#include "agent/request_reading.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

constexpr std::string_view kChangeVerbs =
    "add append change convert copy correct create delete edit fix generate implement insert make merge move "
    "put "
    "refactor remove rename repair replace rewrite save set sort split turn update write";
constexpr std::string_view kJapaneseChanges =
    "作って 作成 書いて 書き 直し 修正 変更 変えて 追加 削除 消して 保存 にして";
constexpr std::string_view kQuestionWords = "what whats which who whose where when why how";
constexpr std::string_view kRunWords = "run runs execute test tests fail fails failing crash crashes";
constexpr std::string_view kArithmeticWords = "total sum average mean median count many altogether";
constexpr std::string_view kFileVerbs = "copy move rename sort merge join combine concatenate";
constexpr std::string_view kCodeExtensions = ".c .cpp .go .h .hpp .java .js .php .py .rb .rs .sh .ts";
constexpr std::string_view kDataExtensions =
    ".bak .cfg .conf .css .csv .env .html .ini .json .log .md .old .sql .toml .tsv .txt .xml .yaml .yml";
constexpr std::string_view kCommonWords =
    "about also been could does file files folder from have here into just line many much need please "
    "project "
    "should some something tell that their them then there these they this under want were what whats when "
    "where "
    "which will with would your";

enum class Script { none, ascii, katakana, kanji };

Script script_of(char32_t letter, std::string_view signs) {
  if (letter < 0x80) {
    const char sign = static_cast<char>(letter);
    return is_letter_or_digit(letter) || contains(signs, {&sign, 1}) ? Script::ascii : Script::none;
  }
  if (letter >= 0x30A1 && letter <= 0x30FC) return Script::katakana;
  return letter >= 0x4E00 && letter <= 0x9FFF ? Script::kanji : Script::none;
}

// Runs of one script. Japanese has no spaces, but hiragana mostly stands between the words that matter.
std::vector<std::string> runs_of(std::string_view text, std::string_view signs) {
  std::vector<std::string> runs;
  for (Script last = Script::none; !text.empty();) {
    const CodePoint next = first_code_point(text);
    const Script script = script_of(next.value, signs);
    if (script != Script::none && script != last) runs.emplace_back();
    if (script != Script::none) runs.back() += text.substr(0, next.size);
    last = script;
    text.remove_prefix(next.size);
  }
  return runs;
}

bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::count(split(list, ' '), word) > 0;
}

// What stands in quotes is material, and says nothing of what is wanted.
std::string without_quotations(std::string text) {
  for (const auto& [opening, closing] : {std::pair{"\"", "\""}, {"「", "」"}, {"“", "”"}, {" '", "'"}}) {
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
      const std::size_t end = text.find(closing, at + std::strlen(opening));
      if (end == std::string::npos) break;
      text.replace(at, end + std::strlen(closing) - at, " ");
    }
  }
  return text;
}

std::string_view extension_of(std::string_view name) {
  return name.substr(std::min(name.rfind('.'), name.size()));
}

// Only by known extensions, since "os.path" and "example.com" are no files, and nor is "Node.js".
bool is_file_name(std::string_view word) {
  const bool is_brand = word.ends_with(".js") && word.front() >= 'A' && word.front() <= 'Z';
  return (is_code_file(word) || is_among(extension_of(word), kDataExtensions)) && !is_brand &&
         !word.starts_with('/') && !word.starts_with('.');
}

}  // namespace

bool is_code_file(std::string_view name) { return is_among(extension_of(name), kCodeExtensions); }

RequestReading read_request(std::string_view request) {
  constexpr std::size_t kBytesRead = 2000;  // What comes later is pasted material.
  request = utf8_head(request, kBytesRead);
  const std::string folded = ascii_lower(fold_width(request));
  const std::string text = without_quotations(folded);
  const std::vector<std::string> words = runs_of(text, "_");
  const auto has_word = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
  };
  const auto has_part = [&](std::string_view list, char separator = ' ') {
    return std::ranges::any_of(split(list, separator),
                               [&](std::string_view part) { return contains(text, part); });
  };
  const bool names_change = has_word(kChangeVerbs) || has_part(kJapaneseChanges);
  const bool asks = has_word(kQuestionWords) || has_part("ですか 何 どれ どの どこ いくつ 教えて");
  const bool asks_favour =
      has_part("can you,could you,would you,will you,why not,how about,くれ,もらえ", ',');

  RequestReading reading;
  reading.only_asks = asks && !names_change && !asks_favour && has_part("? ですか 教えて");
  reading.wants_change =
      names_change && !(asks && contains(text, "?")) && !has_part("don't,do not,without,ないで", ',');
  reading.wants_run = has_word(kRunWords) || has_part("test_ 実行 テスト");
  reading.wants_output =
      reading.wants_run && (has_word("tell report output result what") || has_part("出力 結果 教えて"));
  reading.handles_files = has_word(kFileVerbs) || has_part("コピー 移動 名前 並べ替 ソート 結合");
  reading.wants_arithmetic = has_word(kArithmeticWords) || has_part("合計 平均 何件 何行");
  for (std::string& word : runs_of(request, "_-./")) {
    word.erase(word.find_last_not_of('.') + 1);
    if (is_file_name(word) && std::ranges::count(reading.file_names, word) == 0)
      reading.file_names.push_back(word);
  }
  constexpr std::size_t kShortestKeyWord = 4;  // In bytes, so two characters of Japanese will do.
  for (const std::string& word : runs_of(folded, "_")) {
    if (word.size() >= kShortestKeyWord && !is_among(word, kCommonWords) && !is_among(word, kChangeVerbs) &&
        std::ranges::count(reading.key_words, word) == 0) {
      reading.key_words.push_back(word);
    }
  }
  return reading;
}

}  // namespace automata
