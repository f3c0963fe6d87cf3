#include "speech/sentence_cutter.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/calls/markers.hpp"

namespace automata {
namespace {

constexpr std::u32string_view kWideStops = U"。｡！？．";
constexpr std::u32string_view kNarrowStops = U".!?";
constexpr std::u32string_view kOpeningBrackets = U"「『（([“";
constexpr std::u32string_view kClosingBrackets = U"」』）)]”";
constexpr std::u32string_view kOtherTrailers = U"\"'’*_…";
constexpr auto kReasoningTags = std::to_array<std::string_view>({"<think>", "<thinking>"});
constexpr auto kFences = std::to_array<std::string_view>({"```", "~~~"});

// In bytes. A sentence that goes on is cut at a comma, later between words, and at last anywhere.
constexpr std::size_t kCutAtComma = 200;
constexpr std::size_t kCutBetweenWords = 500;
constexpr std::size_t kCutAnywhere = 2000;

bool is_in(char32_t character, std::u32string_view set) { return set.find(character) != set.npos; }
bool is_blank(char32_t character) { return is_in(character, U" \t\r\n　"); }
bool is_any_digit(char32_t character) { return is_in(character, U"0123456789０１２３４５６７８９"); }
bool is_hiragana(char32_t character) { return character >= U'ぁ' && character <= U'ゖ'; }

bool trails_a_stop(char32_t character) {
  return is_in(character, kWideStops) || is_in(character, kNarrowStops) ||
         is_in(character, kClosingBrackets) || is_in(character, kOtherTrailers);
}

// Whether a dot after this text belongs to a title, an initial or the number of an item.
bool takes_a_dot(std::string_view before) {
  const std::string_view word = before.substr(before.find_last_of(" \t\n(*") + 1);
  const bool is_initial = word.size() == 1 && std::isupper(static_cast<unsigned char>(word[0])) != 0;
  const std::string item = fold_width(before);
  return is_initial || is_among(ascii_lower(word), "mr mrs ms dr prof st vs e.g i.e u.s approx fig") ||
         (item.find_first_not_of("0123456789 \t\r\n#*") == std::string::npos &&
          is_any_digit(last_code_point(item)));
}

}  // namespace

void SentenceCutter::append(std::string_view text) {
  text_.erase(0, from_).append(text);
  at_ -= std::exchange(from_, 0);
}

std::string_view SentenceCutter::unread() const {
  const std::string_view rest = std::string_view(text_).substr(at_);
  return is_closed_ ? rest : rest.substr(0, whole_characters(rest));
}

std::optional<SentenceCutter::Piece> SentenceCutter::next() {
  Step step = Step::go_on;
  while (step == Step::go_on && !unread().empty()) {
    if (kind_ == Piece::Kind::prose) {
      step = step_in_prose();
    } else {
      step = kind_ == Piece::Kind::code ? step_in_code() : step_in_reasoning();
    }
  }
  if (step != Step::cut && (!is_closed_ || read().empty())) return std::nullopt;
  Piece piece{std::string(read()), std::exchange(kind_, Piece::Kind::prose)};
  from_ = at_;
  has_words_ = false;
  in_inline_code_ = false;
  return piece;
}

SentenceCutter::Step SentenceCutter::step_in_prose() {
  if (const auto step = open_block()) return *step;
  const CodePoint next = first_code_point(unread());
  const bool may_end = is_in(next.value, kWideStops) || (is_in(next.value, kNarrowStops) && !in_inline_code_);
  if (may_end && has_words_) return at_full_stop();
  at_ += next.size;
  at_line_start_ = next.value == '\n' || (at_line_start_ && is_blank(next.value));
  has_words_ = has_words_ || !is_blank(next.value);
  in_inline_code_ = in_inline_code_ != (next.value == '`');
  follow_brackets(next.value);
  return has_words_ && (next.value == '\n' || is_too_long_after(next.value)) ? Step::cut : Step::go_on;
}

std::optional<SentenceCutter::Step> SentenceCutter::open_block() {
  const std::string_view rest = unread();
  std::string_view inside = rest;
  if (at_line_start_ && consume_marker(inside, kFences)) {
    const std::size_t line_end = rest.find('\n');
    if (line_end == rest.npos && !is_closed_) return Step::wait;
    const std::string_view line = rest.substr(0, line_end);
    closer_ = line.substr(0, line.find_first_not_of(line.front()));
    kind_ = Piece::Kind::code;
    at_ += line_end == rest.npos ? rest.size() : line_end + 1;
    return contains(line.substr(closer_.size()), closer_) ? Step::cut : Step::go_on;
  }
  if (!in_inline_code_ && consume_marker(inside, kReasoningTags)) {
    if (has_words_) return Step::cut;
    closer_ = "</" + std::string(rest.substr(1, rest.size() - inside.size() - 1));
    kind_ = Piece::Kind::reasoning;
    return Step::go_on;
  }
  const bool may_open =
      could_become_marker(rest, kReasoningTags) || (at_line_start_ && could_become_marker(rest, kFences));
  return may_open && !is_closed_ ? std::optional(Step::wait) : std::nullopt;
}

SentenceCutter::Step SentenceCutter::step_in_code() {
  const std::string_view rest = unread();
  const std::size_t line_end = rest.find('\n');
  if (line_end == rest.npos && !is_closed_) return Step::wait;
  at_ += line_end == rest.npos ? rest.size() : line_end + 1;
  return trim(rest.substr(0, line_end)).ends_with(closer_) ? Step::cut : Step::go_on;
}

SentenceCutter::Step SentenceCutter::step_in_reasoning() {
  const std::string_view rest = unread();
  if (rest.starts_with(closer_)) {
    at_ += closer_.size();
    return Step::cut;
  }
  if (closer_.starts_with(rest) && !is_closed_) return Step::wait;
  at_ += std::min(rest.find('<', 1), rest.size());
  return Step::go_on;
}

SentenceCutter::Step SentenceCutter::at_full_stop() {
  const std::string_view all = unread();
  const CodePoint stop = first_code_point(all);
  if (is_in(stop.value, U"。｡") && open_brackets_ == 0) {  // Nothing that follows could matter.
    at_ += stop.size;
    return Step::cut;
  }
  constexpr std::size_t kMaxTrailing = 32;
  std::string_view rest = all;
  while (!rest.empty() && trails_a_stop(first_code_point(rest).value) &&
         all.size() - rest.size() < kMaxTrailing)
    rest.remove_prefix(first_code_point(rest).size);
  if (rest.empty() && !is_closed_) return Step::wait;

  const bool ends = rest.empty() || is_followed_by_a_sentence(stop.value, rest);
  for (std::string_view run = all.substr(0, all.size() - rest.size()); !run.empty();) {
    const CodePoint next = first_code_point(run);
    follow_brackets(next.value);
    run.remove_prefix(next.size);
    at_ += next.size;
  }
  return ends || read().size() >= kCutAnywhere ? Step::cut : Step::go_on;
}

bool SentenceCutter::is_followed_by_a_sentence(char32_t stop, std::string_view rest) const {
  const char32_t next = first_code_point(rest).value;
  const char32_t last = last_code_point(unread().substr(0, unread().size() - rest.size()));
  // As in 「はい。」と言った, and in the label of a link.
  if (is_in(last, kClosingBrackets) && (is_hiragana(next) || next == '(')) return false;
  if (stop == '.' || stop == U'．') {
    if (next != '\n' && takes_a_dot(read())) return false;
    if (is_any_digit(next) && is_any_digit(last_code_point(read()))) return false;
  }
  return is_in(stop, kWideStops) || is_blank(next) || is_cjk(next);
}

bool SentenceCutter::is_too_long_after(char32_t last) const {
  const std::string_view piece = read();
  if (piece.size() >= kCutAnywhere) return true;
  if (piece.size() >= kCutBetweenWords && (is_blank(last) || is_hiragana(last))) return true;
  return piece.size() >= kCutAtComma && !in_inline_code_ &&
         (last == U'、' || piece.ends_with(", ") || piece.ends_with("; "));
}

void SentenceCutter::follow_brackets(char32_t character) {
  if (is_in(character, kOpeningBrackets)) ++open_brackets_;
  if (is_in(character, kClosingBrackets) && open_brackets_ > 0) --open_brackets_;
  if (character == '\n') open_brackets_ = 0;
}

}  // namespace automata
