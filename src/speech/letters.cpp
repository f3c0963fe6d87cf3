#include "speech/letters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <numeric>

#include "base/unicode.hpp"
#include "speech/sentence_cutter.hpp"
#include "speech/speech.hpp"

namespace automata {
namespace {

// In bytes. They bound the work, and are minutes of speech.
constexpr std::size_t kMaxHeard = 1000;
constexpr std::size_t kMaxSaid = 8000;

// Less than this, such as "Osaka" after "Tokyo or Osaka?", is more likely an answer than an echo.
constexpr std::size_t kMinFragment = 16;

// The fewest edits that turn `part` into some stretch of `whole`.
std::size_t edits_to_fit(std::u32string_view part, std::u32string_view whole) {
  std::vector<std::size_t> column(part.size() + 1);
  std::iota(column.begin(), column.end(), 0);
  std::size_t fewest = part.size();
  for (const char32_t letter : whole) {
    std::size_t diagonal = 0;
    for (std::size_t at = 1; at < column.size(); ++at) {
      const std::size_t exchanged = diagonal + (part[at - 1] == letter ? 0 : 1);
      diagonal = column[at];
      column[at] = std::min(exchanged, std::min(column[at], column[at - 1]) + 1);
    }
    fewest = std::min(fewest, column.back());
  }
  return fewest;
}

// Speech to text gets some letters wrong, the more so through a loudspeaker.
bool lies_within(std::u32string_view part, std::u32string_view whole) {
  return edits_to_fit(part, whole) * 10 <= part.size() * 3;
}

}  // namespace

std::u32string bare_letters(std::string_view text) {
  const std::string folded = fold_width(text);
  std::u32string letters;
  for (std::string_view rest = folded; !rest.empty();) {
    const CodePoint next = first_code_point(rest);
    rest.remove_prefix(next.size);
    if (next.value >= U'ァ' && next.value <= U'ヶ') {
      letters += static_cast<char32_t>(next.value - (U'ァ' - U'ぁ'));
    } else if (is_letter_or_digit(next.value)) {
      letters += static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(next.value)));
    }
  }
  return letters;
}

std::size_t spoken_length(std::u32string_view letters) {
  return letters.size() + std::ranges::count_if(letters, is_cjk);
}

std::vector<std::string> sentences_in(std::string_view text) {
  SentenceCutter cutter;
  cutter.append(text);
  cutter.close();
  std::vector<std::string> sentences;
  while (auto piece = cutter.next()) sentences.push_back(std::move(piece->text));
  return sentences;
}

bool is_echo_of(std::string_view heard, std::string_view said) {
  const std::u32string letters = bare_letters(utf8_tail(heard, kMaxHeard));
  said = utf8_tail(said, kMaxSaid);
  if (letters.empty()) return false;
  if (spoken_length(letters) >= kMinFragment) return lies_within(letters, bare_letters(said));
  const auto is_all_of = [&](std::string_view text) {
    const std::u32string own = bare_letters(text);
    return lies_within(letters, own) && lies_within(own, letters);
  };
  return is_all_of(said) || std::ranges::any_of(sentences_in(said), is_all_of);
}

}  // namespace automata
