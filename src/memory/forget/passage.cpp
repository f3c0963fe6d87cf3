#include "memory/forget/passage.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "memory/search/terms.hpp"

namespace automata::memory {
namespace {

// The first in the text, or an empty one at its end.
std::string_view first_gap(std::string_view text) {
  constexpr auto kGaps = std::to_array<std::string_view>(
      {"\n", ". ", "! ", "? ", ", ", "; ", " and ", " but ", "。", "、", "！", "？", "，"});
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] >= 'A' && text[at] <= 'z') continue;
    for (const std::string_view gap : kGaps) {
      if (gap.front() == text[at] && text.substr(at).starts_with(gap)) return text.substr(at, gap.size());
    }
  }
  return text.substr(text.size());
}

std::size_t digits_in(std::string_view word) {
  return std::ranges::count_if(word, [](char letter) { return letter >= '0' && letter <= '9'; });
}

bool is_code(const std::string& word) {
  const std::int64_t number = whole_number(word).value_or(0);
  return digits_in(word) >= 3 && (number < 1900 || number >= 2100);
}

}  // namespace

Words Clause::words() const { return content_words(folded); }

bool Clause::has(const std::string& word) const {
  return contains(folded, word) &&
         (is_cjk(first_code_point(word).value) || std::ranges::binary_search(words(), word));
}

Passage::Passage(std::string_view text) {
  while (!text.empty()) {
    const std::string_view gap = first_gap(text);
    const std::string_view clause(text.begin(), gap.begin());
    clauses_.push_back({clause, gap, fold_for_search(clause)});
    text.remove_prefix(clause.size() + gap.size());
  }
}

std::size_t Passage::count(const Words& words) const {
  return std::ranges::count_if(words, [&](const std::string& word) {
    return std::ranges::any_of(clauses_, [&](const Clause& clause) { return clause.has(word); });
  });
}

void Passage::cut_if(const std::function<bool(const Clause&)>& is_unwanted) {
  for (Clause& clause : clauses_) clause.is_cut = clause.is_cut || is_unwanted(clause);
}

bool Passage::has_cut() const { return std::ranges::any_of(clauses_, &Clause::is_cut); }

std::string Passage::joined(std::string_view mark) const {
  std::string text;
  for (std::size_t at = 0; at < clauses_.size(); ++at) {
    const Clause& clause = clauses_[at];
    if (clause.is_cut && at + 1 < clauses_.size() && clauses_[at + 1].is_cut) continue;
    text.append(clause.is_cut ? mark : clause.text).append(clause.gap);
  }
  return text;
}

Statement::Statement(std::string_view text)
    : words_(content_words(fold_for_search(text))), max_run_(Passage(text).clauses().size() + 2) {
  std::ranges::copy_if(words_, std::back_inserter(codes_), is_code);
  if (digits_in(join(words_, "")) >= 3) std::ranges::copy_if(words_, std::back_inserter(numbers_), digits_in);
}

// If it has a number, that is its point: with another number it is another statement.
bool Statement::is_enough(const std::function<bool(const std::string&)>& has) const {
  constexpr std::size_t kMinUniqueCode = 7;
  const std::size_t found = std::ranges::count_if(words_, has);
  if (numbers_.empty()) return found > 0 && found * 100 >= words_.size() * 85;
  const auto is_long = [&](const std::string& code) { return code.size() >= kMinUniqueCode && has(code); };
  return std::ranges::any_of(codes_, is_long) ||
         (std::ranges::all_of(numbers_, has) && (found > numbers_.size() || found == words_.size()));
}

Words Statement::needed_of(Words ordered) const {
  auto rest = ordered.begin();
  const auto is_in_rest = [&](const std::string& word) { return std::count(rest, ordered.end(), word) > 0; };
  while (is_enough(is_in_rest)) ++rest;
  ordered.erase(rest, ordered.end());
  return ordered;
}

bool Statement::may_be_in(std::string_view folded) const {
  return is_enough([&](const std::string& word) { return contains(folded, word); });
}

bool Statement::is_said_by(std::span<const Clause> run) const {
  const auto has = [&](const std::string& word) {
    return std::ranges::any_of(run, [&](const Clause& clause) { return clause.has(word); });
  };
  if (!is_enough(has)) return false;
  // "Lives in Nara" is not said by "My sister lives in Nara".
  const auto says_no_more = [&](const Clause& clause) {
    return std::ranges::includes(words_, clause.words());
  };
  return words_.size() > 2 || !numbers_.empty() || std::ranges::all_of(run, says_no_more);
}

void Statement::cut_from(Passage& passage) const {
  const std::span<Clause> clauses = passage.clauses();
  std::vector<bool> is_found(clauses.size());
  for (std::size_t size = 1; size <= max_run_; ++size) {
    for (std::size_t from = 0; from + size <= clauses.size(); ++from) {
      bool holds_shorter = false;
      for (std::size_t at = from; at < from + size; ++at) holds_shorter = holds_shorter || is_found[at];
      if (holds_shorter || !is_said_by(clauses.subspan(from, size))) continue;
      for (std::size_t at = from; at < from + size; ++at) {
        is_found[at] = std::ranges::any_of(words_, std::bind_front(&Clause::has, &clauses[at]));
        clauses[at].is_cut = clauses[at].is_cut || is_found[at];
      }
    }
  }
}

}  // namespace automata::memory
