#include <algorithm>
#include <filesystem>

#include "aids/planner/planner.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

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

// The places of the texts that match best. A long word that few of them have counts most.
std::vector<std::size_t> best_matches(const std::vector<std::string>& texts,
                                      const std::vector<std::string>& words) {
  std::vector<double> scores(texts.size());
  for (const std::string& word : words) {
    // "def" stands for "defines", which says nothing unless what is defined is asked for too.
    const auto has_it = [&](const std::string& text) {
      if (word != "def") return has_word_from(text, word);
      return std::ranges::any_of(words, [&](const std::string& name) {
        return contains(text, "def " + name) || contains(text, "class " + name) ||
               contains(text, "function " + name);
      });
    };
    const auto count = static_cast<double>(std::ranges::count_if(texts, has_it));
    for (std::size_t at = 0; at < texts.size(); ++at) {
      if (has_it(texts[at])) scores[at] += static_cast<double>(word.size()) / count;
    }
  }
  std::vector<std::size_t> best;
  const double most = scores.empty() ? 0 : std::ranges::max(scores);
  for (std::size_t at = 0; at < texts.size(); ++at) {
    if (most > 0 && scores[at] == most) best.push_back(at);
  }
  return best;
}

std::vector<std::string> definitions_among(const std::vector<std::string_view>& lines) {
  std::vector<std::string> starts;
  for (const std::string_view line : lines) {
    if (!is_among(line.substr(0, line.find(' ')), "def class function export fn func")) continue;
    starts.emplace_back();
    starts.emplace_back(trim_end(line.substr(0, line.find_first_of("(:={\n"))));
  }
  if (!starts.empty()) starts.emplace_back();
  return starts;
}

// The first letter of each outermost line is enough to keep it from skipping one.
std::vector<std::string> outline_of(const std::vector<std::string_view>& lines) {
  std::vector<std::string> starts;
  for (const std::string_view line : lines) {
    if (!contains(" \t\n", line.substr(0, 1)))
      starts.emplace_back(line.substr(0, first_code_point(line).size));
  }
  starts.emplace_back();
  return starts;
}

}  // namespace

bool holds_name(const SmallFile& file, const std::string& name) {
  return !name.empty() && mentions(replace_all(file.text, ".", " "), name);
}

Renaming renaming_in(const std::vector<SmallFile>& files, const RequestReading& reading) {
  constexpr std::string_view kFillers =
      "a all and call class const constant everywhere for from function in is "
      "method name of please rename that the this variable";
  if (std::ranges::count(reading.wishes, Wish::Kind::rename_inside, &Wish::kind) != 1) return {};
  Renaming renaming;
  // Japanese has no "to", but nor has it other Latin words between the two names.
  const auto leads_to_new_name = [](const std::string& word) { return is_among(word, "as it to"); };
  const bool has_lead = std::ranges::any_of(reading.names, leads_to_new_name);
  bool is_led = false;
  for (const std::string& name : reading.names) {
    if (is_among(ascii_lower(name), kFillers)) continue;
    if (leads_to_new_name(name)) {
      is_led = !renaming.from.empty();
    } else if (is_led || (!has_lead && !renaming.from.empty())) {
      renaming.to = name;
      return renaming;
    } else if (std::ranges::any_of(files, [&](const SmallFile& file) {
                 return is_code_file(file.path) && holds_name(file, name);
               })) {
      renaming.from = name;
    }
  }
  return {};
}

std::vector<SmallFile> files_named(const std::vector<SmallFile>& files, const RequestReading& reading) {
  std::vector<SmallFile> named;
  for (const std::string& path : reading.files.present) {
    const auto file = std::ranges::find(files, path, &SmallFile::path);
    if (file != files.end()) named.push_back(*file);
  }
  const std::string old_name = renaming_in(files, reading).from;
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
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (const SmallFile& file : files)
    texts.push_back(
        ascii_lower(std::filesystem::path(file.path).replace_extension().string() + "\n" + file.text));
  std::vector<SmallFile> best;
  for (const std::size_t at : best_matches(texts, words)) best.push_back(files[at]);
  return best;
}

std::string line_matching(const SmallFile& file, const std::vector<std::string>& words) {
  constexpr std::size_t kLongestQuoted = 100;
  std::vector<std::string_view> lines = split_lines(file.text);
  if (!lines.empty() && (file.path.ends_with(".csv") || file.path.ends_with(".tsv")))
    lines.erase(lines.begin());
  std::vector<std::string> texts;
  std::ranges::transform(lines, std::back_inserter(texts), ascii_lower);
  std::vector<std::string> beyond_its_name = words;
  std::erase_if(beyond_its_name,
                [&](const std::string& word) { return contains(ascii_lower(file.path), word); });
  const std::vector<std::size_t> best = best_matches(texts, beyond_its_name);
  if (best.size() != 1) return "";
  const std::string_view line = trim(lines[best.front()]);
  const bool is_heading =
      line.starts_with('#') || (contains("]:{[", line.substr(line.size() - 1)) && !contains(line, "="));
  return is_heading || line.size() > kLongestQuoted ? "" : std::string(line);
}

FileShape shape_to_keep(const SmallFile& file, const RequestReading& reading) {
  if (file.path.ends_with(".json"))
    return {.is_json = !contains(file.text, "// ") && !contains(file.text, "/*")};
  constexpr std::size_t kMaxLines = 60;
  const std::vector<std::string_view> lines = split_lines(file.text);
  if (!is_code_file(file.path) || lines.size() > kMaxLines || reading.speaks_of_removing ||
      contains(file.text, "```"))
    return {};
  const bool sets_a_value =
      !reading.speaks_of_a_fault && std::ranges::any_of(lines, [&](std::string_view line) {
        return contains(line, "=") &&
               std::ranges::count(reading.names, trim_end(line.substr(0, line.find('=')))) > 0;
      });
  return {.line_starts = sets_a_value ? outline_of(lines) : definitions_among(lines)};
}

}  // namespace automata
