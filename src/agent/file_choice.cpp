#include "agent/file_choice.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"

namespace automata {
namespace {

bool imports(const SmallFile& user, const SmallFile& used) {
  const std::string module = std::filesystem::path(used.path).stem();
  return std::ranges::any_of(split_lines(user.text), [&](std::string_view line) {
    return (contains(line, "import") || contains(line, "include") || contains(line, "require")) &&
           mentions(replace_all(line, ".", " "), module);
  });
}

// "age" is in "age_limit" and in "ages", but not in "page".
bool has_word_from(std::string_view text, std::string_view start) {
  for (std::size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
    if (at == 0 || text[at - 1] < 'a' || text[at - 1] > 'z') return true;
  }
  return false;
}

}  // namespace

bool holds_name(const SmallFile& file, const std::string& name) {
  return !name.empty() && mentions(replace_all(ascii_lower(file.text), ".", " "), name);
}

std::string name_to_change(const std::vector<SmallFile>& files, const RequestReading& reading) {
  const auto wish = std::ranges::find(reading.wishes, Wish::Kind::rename_inside, &Wish::kind);
  if (wish == reading.wishes.end()) return "";
  const std::string clause = replace_all(replace_all(wish->clause, "`", " "), "\"", " ");
  for (const std::string& word : words_of(clause)) {
    if (is_among(word, "a as class const constant function in it key method of rename the variable") ||
        is_file_name(word))
      continue;
    if (word == "to") break;
    for (const SmallFile& file : files) {
      if (holds_name(file, word)) return word;
    }
  }
  return "";
}

std::vector<SmallFile> files_named(const std::vector<SmallFile>& files, const RequestReading& reading) {
  std::vector<SmallFile> named;
  for (const std::string& path : reading.files.present) {
    const auto file = std::ranges::find(files, path, &SmallFile::path);
    if (file != files.end()) named.push_back(*file);
  }
  const std::string old_name = name_to_change(files, reading);
  std::vector<SmallFile> chosen = named;
  for (const SmallFile& file : files) {
    if (std::ranges::count(named, file.path, &SmallFile::path) > 0) continue;
    const bool is_imported =
        std::ranges::any_of(named, [&](const SmallFile& user) { return imports(user, file); });
    const bool is_in_reach = named.empty() || std::ranges::any_of(named, [&](const SmallFile& used) {
                               return imports(file, used);
                             });
    if (is_imported || (holds_name(file, old_name) && is_in_reach)) chosen.push_back(file);
  }
  return chosen;
}

std::vector<SmallFile> files_matching(const std::vector<SmallFile>& files,
                                      const std::vector<std::string>& words) {
  constexpr std::size_t kMostTies = 3;
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (const SmallFile& file : files) texts.push_back(ascii_lower(file.path + "\n" + file.text));
  std::vector<double> scores(files.size());
  for (const std::string& word : words) {
    // "def" stands for "defines", which says nothing unless the next thing on its line is asked for too.
    const auto has_it = [&](const std::string& text) {
      if (word != "def") return has_word_from(text, word);
      return std::ranges::any_of(words, [&](const std::string& name) {
        return contains(text, "def " + name) || contains(text, "class " + name) ||
               contains(text, "function " + name);
      });
    };
    const auto count = static_cast<double>(std::ranges::count_if(texts, has_it));
    for (std::size_t at = 0; at < files.size(); ++at) {
      if (has_it(texts[at])) scores[at] += static_cast<double>(word.size()) / count;
    }
  }
  std::vector<SmallFile> best;
  const double most = scores.empty() ? 0 : std::ranges::max(scores);
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (most > 0 && scores[at] == most) best.push_back(files[at]);
  }
  return best.size() <= kMostTies ? best : std::vector<SmallFile>();
}

}  // namespace automata
