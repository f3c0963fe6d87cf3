#include "tools/files/edit_match.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cctype>
#include <map>
#include <optional>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/files/text_files.hpp"

namespace automata {
namespace {

constexpr auto kNowhere = std::string_view::npos;

// A long replacement at each of many places would fill the memory before the result could be refused.
class SpliceBudget {
 public:
  Splice spend(Splice splice) {
    constexpr std::size_t kMaxPlaces = 1'000'000;
    bytes_ += std::ssize(splice.text);
    ++places_;
    if (places_ > kMaxPlaces || (places_ > 1 && bytes_ > kLargestTextFile))
      throw Error(prompt("edit.too_many"));
    return splice;
  }

 private:
  std::size_t places_ = 0;
  std::int64_t bytes_ = 0;
};

std::vector<Splice> exact_matches(std::string_view file, std::string_view old,
                                  const std::string& replacement) {
  std::vector<Splice> splices;
  SpliceBudget budget;
  for (std::size_t at = file.find(old); at != kNowhere; at = file.find(old, at + old.size())) {
    splices.push_back(budget.spend({at, old.size(), replacement}));
  }
  return splices;
}

// A text with the differences that models overlook taken out, and for each of its bytes where it came from.
struct FoldedText {
  std::string text;
  std::vector<std::uint32_t> origin;
};

std::string fold_character(std::string_view character, char32_t value) {
  if (value < 0x80) return std::string(character);
  if (value >= 0x2018 && value <= 0x201B) return "'";
  if (value >= 0x201C && value <= 0x201F) return "\"";
  if ((value >= 0x2010 && value <= 0x2015) || value == 0x2212) return "-";
  return decompose(character);
}

FoldedText fold_text(std::string_view text) {
  FoldedText folded;
  bool after_cjk = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t blanks = std::min(text.find_first_not_of(" \t\r", at), text.size()) - at;
    const std::string_view ahead = text.substr(at + blanks);
    const bool ends_line = ahead.empty() || ahead.front() == '\n';
    const bool indents = at == 0 || text[at - 1] == '\n';
    if (blanks > 0 && (ends_line || (!indents && (after_cjk || is_cjk(first_code_point(ahead).value))))) {
      at += blanks;
      continue;
    }
    const CodePoint next = blanks > 0 ? CodePoint{' ', blanks, true} : first_code_point(ahead);
    folded.text += fold_character(text.substr(at, next.size), next.value);
    folded.origin.resize(folded.text.size(), static_cast<std::uint32_t>(at));
    after_cjk = is_cjk(next.value);
    at += next.size;
  }
  return folded;
}

std::string_view indent_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

// What replaces `found`, the file's own spelling of `old`.
std::string adapted(std::string_view found, std::string_view old, std::string_view replacement) {
  const auto found_lines = split_lines(found);
  const auto old_lines = split_lines(old);
  if (found_lines.size() != old_lines.size()) return std::string(replacement);
  std::map<std::string_view, std::string_view> indents;
  for (std::size_t at = 0; at < old_lines.size(); ++at) {
    if (!trim(old_lines[at]).empty()) indents.emplace(indent_of(old_lines[at]), indent_of(found_lines[at]));
  }
  std::string result;
  auto unused = old_lines.begin();
  for (const std::string_view line : split_lines(replacement)) {
    if (const auto same = std::find(unused, old_lines.end(), line);
        same != old_lines.end() && !trim(line).empty()) {
      result += found_lines[same - old_lines.begin()];
      unused = same + 1;
      continue;
    }
    const auto deepest = std::find_if(indents.rbegin(), indents.rend(),
                                      [&](const auto& indent) { return line.starts_with(indent.first); });
    if (deepest != indents.rend() && !trim(line).empty()) {
      result.append(deepest->second).append(line.substr(deepest->first.size()));
    } else {
      result += line;
    }
  }
  return result;
}

// The blanks between the start of the line and `at`; empty if anything else stands there.
std::optional<std::string_view> indent_before(std::string_view file, std::size_t at) {
  const std::size_t start = file.substr(0, at).find_last_not_of(" \t") + 1;
  if (start > 0 && file[start - 1] != '\n') return std::nullopt;
  return file.substr(start, at - start);
}

// Whether `old` is a block that was quoted with other indentation than it has.
bool is_shifted(std::string_view found, std::string_view old) {
  return !std::ranges::equal(split_lines(found), split_lines(old),
                             [](std::string_view left, std::string_view right) {
                               return trim(left).empty() || indent_of(left) == indent_of(right);
                             });
}

bool splits_word(std::string_view file, std::size_t at) {
  const auto is_word = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
  };
  return at > 0 && at < file.size() && is_word(file[at - 1]) && is_word(file[at]);
}

std::vector<Splice> folded_matches(std::string_view file, std::string_view old,
                                   std::string_view replacement) {
  const FoldedText folded = fold_text(file);
  const std::string wanted = fold_text(old).text;
  if (trim(wanted).empty()) return {};
  const auto begins_character = [&](std::size_t at) {
    return at == 0 || at == folded.text.size() ||
           (folded.origin[at] != folded.origin[at - 1] &&
            !is_combining(first_code_point(std::string_view(folded.text).substr(at)).value));
  };
  std::vector<Splice> splices;
  SpliceBudget budget;
  for (const Splice& match : exact_matches(folded.text, wanted, "")) {
    if (!begins_character(match.offset) || !begins_character(match.offset + match.size)) continue;
    std::size_t begin = folded.origin[match.offset];
    if (begin > 0 && file.substr(begin - 1, 2) == "\r\n") --begin;
    const std::size_t last = folded.origin[match.offset + match.size - 1];
    const std::size_t end = last + first_code_point(file.substr(last)).size;
    if (splits_word(file, begin) || splits_word(file, end)) continue;  // "x = 1 " is not in "x = 10".
    if (is_shifted(file.substr(begin, end - begin), old))
      begin -= indent_before(file, begin).value_or("").size();
    if (!splices.empty() && begin < splices.back().offset + splices.back().size) continue;
    const std::string_view found = file.substr(begin, end - begin);
    splices.push_back(budget.spend({begin, found.size(), adapted(found, old, replacement)}));
  }
  return splices;
}

// Whole lines, whatever their indentation and the blank lines around them.
std::vector<Splice> line_matches(std::string_view file, std::string_view old, std::string_view replacement) {
  const auto without_blank_edges = [](std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first == kNowhere ? std::string_view() : trim_end(text.substr(text.rfind('\n', first) + 1));
  };
  old = without_blank_edges(old);
  replacement = without_blank_edges(replacement);
  const auto lines = split_lines(file);
  const auto wanted = split_lines(old);
  const auto alike = [](std::string_view left, std::string_view right) { return trim(left) == trim(right); };
  std::vector<Splice> splices;
  SpliceBudget budget;
  for (auto at = lines.begin(); !wanted.empty(); at += std::ssize(wanted)) {
    at = std::search(at, lines.end(), wanted.begin(), wanted.end(), alike);
    if (at == lines.end()) break;
    const std::string_view last =
        replacement.empty() ? at[std::ssize(wanted) - 1] : trim_end(at[std::ssize(wanted) - 1]);
    const std::string_view found(at->begin(), last.end());
    splices.push_back(budget.spend({static_cast<std::size_t>(found.data() - file.data()), found.size(),
                                    adapted(found, old, replacement)}));
  }
  return splices;
}

// Empty unless every line begins like "12: ", "12\t" or "12|".
std::optional<std::string> without_line_numbers(std::string_view text) {
  std::string result;
  for (std::string_view line : split_lines(text)) {
    line.remove_prefix(indent_of(line).size());
    const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
    line.remove_prefix(digits);
    const auto separates = [&](std::string_view separator) { return consume(line, separator); };
    if (digits == 0 || std::ranges::none_of(std::array{": ", ":", "\t", " | ", "| ", "|", "→"}, separates))
      return std::nullopt;
    result += line;
  }
  return result;
}

std::string unescaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "\\n", "\n"), "\\t", "\t"), "\\\"", "\"");
}

std::bitset<1024> letter_pairs(std::string_view line) {
  std::bitset<1024> pairs;
  for (std::size_t at = 1; at < line.size(); ++at) {
    pairs.set((static_cast<unsigned char>(line[at - 1]) * 131U + static_cast<unsigned char>(line[at])) %
              pairs.size());
  }
  return pairs;
}

}  // namespace

EditMatches find_edit(std::string_view file, std::string_view old, std::string_view replacement) {
  // The file's usual line end, then each kind, since a file may mix them.
  for (const std::string_view model : std::array<std::string_view, 3>{file, "\n", "\r\n"}) {
    auto splices = exact_matches(file, with_line_ends_of(model, old), with_line_ends_of(model, replacement));
    if (!splices.empty()) return {std::move(splices)};
  }
  struct Reading {
    std::string quoted;
    std::string meant;
    bool begins_line = false;
  };
  std::vector<Reading> readings = {{std::string(old), std::string(replacement)}};
  // Only at the start of a line, or "10:30" would be found in "11:30".
  if (const auto bare = without_line_numbers(old)) {
    readings.push_back({*bare, without_line_numbers(replacement).value_or(std::string(replacement)), true});
  }
  if (contains(old, "\\")) readings.push_back({unescaped(old), unescaped(replacement)});
  for (const auto& [quoted, meant, begins_line] : readings) {
    for (const auto search : {folded_matches, line_matches}) {
      auto splices = search(file, with_line_ends_of(file, quoted), with_line_ends_of(file, meant));
      if (begins_line)
        std::erase_if(splices, [&](const Splice& at) { return !indent_before(file, at.offset); });
      if (!splices.empty()) return {std::move(splices), /*exact=*/false};
    }
  }
  return {};
}

NearestLines nearest_lines(std::string_view file, std::string_view old) {
  constexpr std::size_t kMaxLines = 12;
  const auto lines = split_lines(file);
  const auto wanted = split_lines(trim(old));
  std::vector<std::bitset<1024>> wanted_pairs;
  for (std::size_t at = 0; at < std::min(wanted.size(), kMaxLines); ++at)
    wanted_pairs.push_back(letter_pairs(trim(wanted[at])));

  std::vector<float> scores(lines.size());  // By the line at which `old` would begin.
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const auto pairs = letter_pairs(trim(lines[at]));
    for (std::size_t offset = 0; offset < wanted_pairs.size() && offset <= at; ++offset) {
      scores[at - offset] += static_cast<float>((pairs & wanted_pairs[offset]).count()) /
                             static_cast<float>((pairs | wanted_pairs[offset]).count() + 1);
    }
  }
  const auto best = std::ranges::max_element(scores);
  if (best == scores.end() || *best == 0) return {};
  const auto start = static_cast<std::size_t>(best - scores.begin());
  NearestLines nearest{.first = std::max<std::size_t>(start, 1)};
  for (std::size_t at = nearest.first - 1; at < std::min(start + wanted_pairs.size() + 1, lines.size());
       ++at) {
    nearest.text.append(utf8_head(first_line(lines[at]), 300)).push_back('\n');
  }
  return nearest;
}

}  // namespace automata
