#include "aids/request_words.hpp"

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
