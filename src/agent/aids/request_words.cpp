#include "agent/aids/request_words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <map>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

constexpr std::string_view kCodeExtensions = ".c .cpp .go .h .hpp .java .js .php .py .rb .rs .sh .ts";
constexpr std::string_view kDataExtensions =
    ".bak .cfg .conf .css .csv .env .html .ini .json .log .md .old .sql .toml .tsv .txt .xml .yaml .yml";
constexpr std::string_view kCommonWords =
    "about add all also and any are been but can change could did does file files find fix "
    "folder for from get has have here how into its just know let line make many much need not "
    "now one only our out please project put said say says set should show some something still "
    "tell that the their them then there these they this under use uses want was were what whats "
    "when where which who why will with would you your";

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
std::vector<std::string_view> runs_of(std::string_view text, std::string_view signs) {
  std::vector<std::string_view> runs;
  for (Script last = Script::none; !text.empty();) {
    const CodePoint next = first_code_point(text);
    const Script script = script_of(next.value, signs);
    if (script != Script::none && script != last) runs.push_back(text.substr(0, 0));
    if (script != Script::none) runs.back() = {runs.back().data(), runs.back().size() + next.size};
    last = script;
    text.remove_prefix(next.size);
  }
  for (std::string_view& run : runs) run = run.substr(0, run.find_last_not_of('.') + 1);
  std::erase(runs, "");
  return runs;
}

std::string without_quotations(std::string text) {
  for (const auto& [opening, closing] : {std::pair{"\"", "\""}, {"「", "」"}, {"“", "”"}, {" '", "'"}}) {
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
      const std::size_t start = at + std::strlen(opening);
      const std::size_t end = text.find(closing, start);
      if (end == std::string::npos) break;
      const std::string inside = text.substr(start, end - start);
      text.replace(at, end + std::strlen(closing) - at, is_file_name(inside) ? " " + inside + " " : " ");
    }
  }
  return text;
}

std::string_view extension_of(std::string_view name) {
  return name.substr(std::min(name.rfind('.'), name.size()));
}
std::string_view last_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::size_t find_mention(std::string_view text, std::string_view name) {
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    const bool goes_on = is_word(end) || (text.substr(end).starts_with('.') && is_word(end + 1));
    if (!is_word(at - 1) && !goes_on) return at;
  }
  return std::string_view::npos;
}

// In "第3回MTG.md" and in "my notes.txt", quoted, the name begins before the word does.
bool may_begin_earlier(std::string_view before, std::string_view after) {
  for (const std::string_view closing : {"\"", "'", "`", "」", "”"}) {
    if (after.starts_with(closing)) return before.empty() || contains(" \n", utf8_tail(before, 1));
  }
  const std::string_view last = utf8_tail(before, 3);
  return last.size() == 3 && first_code_point(last).size == 3 &&
         !contains("をにはとでてず、。「『（　", last);
}

}  // namespace

bool is_code_file(std::string_view name) { return is_among(extension_of(name), kCodeExtensions); }

// Only by known extensions, since "os.path" and "example.com" are no files, and nor is "Node.js".
bool is_file_name(std::string_view word) {
  const bool is_brand = word.ends_with(".js") && word.front() >= 'A' && word.front() <= 'Z';
  return (is_code_file(word) || is_among(extension_of(word), kDataExtensions)) && !is_brand;
}

bool mentions(std::string_view text, std::string_view name) {
  return find_mention(text, name) != std::string_view::npos;
}

std::vector<std::string> words_of(std::string_view text) {
  const std::string plain = without_quotations(ascii_lower(replace_all(fold_width(text), "’", "'")));
  const std::string joined = replace_all(plain, "'", "");
  const std::vector<std::string_view> runs = runs_of(joined, "_-./*");
  return {runs.begin(), runs.end()};
}

bool asks_a_favour(std::string_view text) {
  return std::ranges::any_of(split("can you,could you,would you,will you,why not,how about,くれ,もらえ", ','),
                             [&](std::string_view part) { return contains(text, part); }) &&
         !contains(text, "教えて");
}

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

std::vector<std::string> names_of(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view word : runs_of(text, "_-./")) {
    const auto fits = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
    if (std::ranges::all_of(word, fits)) names.emplace_back(word);
  }
  return names;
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
    if (word.starts_with("defin")) word = "def";
    if (std::ranges::count(keys, word) == 0) keys.emplace_back(word);
  }
  return keys;
}

NamedFiles files_named_in(std::string_view text, const std::vector<std::string>& directory_files) {
  std::multimap<std::size_t, std::string> by_place;
  for (const std::string& path : directory_files) {
    const std::string whole = compose(path);
    std::size_t at = find_mention(text, whole);
    if (at == std::string_view::npos) at = find_mention(text, last_name_of(whole));
    // A path that is spelt out names no other file of that name.
    const bool is_in_other_path =
        at != std::string_view::npos && at > 0 && text[at - 1] == '/' && !text.substr(0, at).ends_with("./");
    if (at != std::string_view::npos && !is_in_other_path) by_place.emplace(at, path);
  }
  NamedFiles named;
  for (const auto& [at, path] : by_place) named.present.push_back(path);

  for (const std::string_view word : runs_of(text, "_-./*")) {
    const std::string_view before = text.substr(0, word.data() - text.data());
    const auto is_it = [&](const std::string& path) {
      return text.substr(0, before.size() + word.size()).ends_with(compose(path)) ||
             last_name_of(path) == word;
    };
    if (!is_file_name(word) || std::ranges::any_of(named.present, is_it)) continue;
    const bool is_plain = !word.starts_with('/') && !word.starts_with('.') && !contains(word, "*");
    if (!is_plain || may_begin_earlier(before, text.substr(before.size() + word.size())))
      named.are_certain = false;
    if (std::ranges::count(named.absent, word) == 0) named.absent.emplace_back(word);
  }
  bool names_a_place = false;
  for (const std::string_view word : runs_of(text, "_-./")) {
    const std::string prefix = std::string(word) + (word.ends_with('/') ? "" : "/");
    if (std::ranges::any_of(directory_files,
                            [&](const std::string& path) { return path.starts_with(prefix); }))
      named.directories.push_back(prefix.substr(0, prefix.size() - 1));
    names_a_place = names_a_place || word.ends_with('/') || !named.directories.empty() ||
                    is_among(word, "folder subfolder directory フォルダ フォルダー ディレクトリ");
  }
  const auto is_bare = [](const std::string& name) { return !contains(name, "/"); };
  if (names_a_place && std::ranges::any_of(named.absent, is_bare)) named.are_certain = false;
  return named;
}

}  // namespace automata
