#include "base/emotion.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

struct EmotionWords {
  std::string_view name;
  std::string_view others;
};

// In the order of the enumeration.
constexpr auto kEmotionWords = std::to_array<EmotionWords>({
    {"Neutral", "normal calm serious 普通 通常 中立 平常 ニュートラル"},
    {"Happy",
     "joy joyful glad excited cheerful friendly smile smiles smiling 嬉しい うれしい 喜び 楽しい 笑顔 幸せ "
     "ハッピー"},
    {"Sad", "sadness sorry worried concerned disappointed 悲しい かなしい 悲しみ 心配 残念"},
    {"Angry", "anger annoyed mad frustrated 怒り 怒る"},
    {"Surprised", "surprise shocked amazed 驚き 驚く びっくり"},
    {"Thinking", "thoughtful curious confused 考え中 思考中 思考 考える"},
});

struct Brackets {
  std::string_view opening;
  std::string_view closing;
  bool is_square = false;
};

constexpr auto kMarkBrackets = std::to_array<Brackets>({{"[[", "]]", true},
                                                        {"[", "]", true},
                                                        {"［", "］", true},
                                                        {"【", "】", true},
                                                        {"(", ")"},
                                                        {"（", "）"},
                                                        {"<", ">"},
                                                        {"{", "}"}});

/// Records whether it had to look past the end, so the result does not depend on how the text is split.
class MarkCursor {
 public:
  explicit MarkCursor(std::string_view text) : text_(text) {}

  std::size_t taken() const { return at_; }
  bool ran_out() const { return ran_out_; }

  /// `lower` is in lower case, and matches either.
  bool is_at(std::string_view lower) {
    const std::string next = ascii_lower(text_.substr(at_, lower.size()));
    if (next.size() < lower.size() && lower.starts_with(next)) ran_out_ = true;
    return next == lower;
  }

  bool take(std::string_view lower) {
    const bool is_there = is_at(lower);
    if (is_there) at_ += lower.size();
    return is_there;
  }

  bool take_any(std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(choices, [&](std::string_view choice) { return take(choice); });
  }

  bool take_colon() { return take_any({":", "：", "="}); }
  void skip_space() { take(" "); }
  bool is_at_line_end() { return is_at("\n") || is_at("\r"); }
  bool is_at_end() const { return at_ == text_.size(); }

  std::string_view take_word() {
    constexpr std::size_t kMaxLength = 24;
    const std::size_t from = at_;
    while (!is_at_end() && at_ - from < kMaxLength) {
      const CodePoint next = first_code_point(text_.substr(at_));
      if (!is_letter_or_digit(next.value)) break;
      at_ += next.size;
    }
    if (is_at_end()) ran_out_ = true;
    return text_.substr(from, at_ - from);
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  bool ran_out_ = false;
};

std::optional<Emotion> emotion_named(std::string_view word, bool accepts_synonyms) {
  const std::string lower = ascii_lower(word);
  for (std::size_t at = 0; at < kEmotionWords.size() && !word.empty(); ++at) {
    if (lower == ascii_lower(kEmotionWords[at].name) ||
        (accepts_synonyms && is_among(lower, kEmotionWords[at].others)))
      return static_cast<Emotion>(at);
  }
  return std::nullopt;
}

// Such as "Playful", but not "x", "v2" or "TODO".
bool may_be_invented_emotion(std::string_view word) {
  return word.size() > 3 && std::isalpha(static_cast<unsigned char>(word.front())) != 0 &&
         std::ranges::all_of(word.substr(1), [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

bool take_mark_label(MarkCursor& cursor) { return cursor.take_any({"emotion", "feeling", "mood", "感情"}); }

std::optional<Emotion> read_in_brackets(MarkCursor& cursor, const Brackets& brackets, MarkPlace place) {
  const bool stands_apart = place == MarkPlace::start || place == MarkPlace::between_sentences;
  if (!brackets.is_square && !stands_apart && brackets.opening != "<") return std::nullopt;
  cursor.skip_space();
  cursor.take("/");
  const bool has_label = take_mark_label(cursor);
  if (has_label && !cursor.take_colon()) return std::nullopt;
  cursor.skip_space();
  const std::string_view word = cursor.take_word();
  std::optional<Emotion> emotion = emotion_named(word, stands_apart || has_label);
  if (place == MarkPlace::after_name && !(emotion && brackets.is_square && word == name_of(*emotion)) &&
      !has_label)
    return std::nullopt;
  const bool is_surely_one = has_label || (place == MarkPlace::start && brackets.is_square);
  if (!emotion && is_surely_one && may_be_invented_emotion(word)) emotion = Emotion::neutral;
  if (!emotion) return std::nullopt;
  if (cursor.take_any({", ", ",", "/", "、"}) && !emotion_named(cursor.take_word(), true))
    return std::nullopt;
  cursor.skip_space();
  if (!cursor.take(brackets.closing))
    return brackets.is_square && (cursor.is_at_line_end() || cursor.is_at_end()) ? emotion : std::nullopt;
  return brackets.opening == "[" && cursor.is_at("(") ? std::nullopt : emotion;  // That is a link.
}

// "Emotion: Happy", and at the start also "Happy:", or the word on a line of its own.
std::optional<Emotion> read_without_brackets(MarkCursor& cursor, std::string_view emphasis, MarkPlace place) {
  if (place != MarkPlace::start && place != MarkPlace::between_sentences) return std::nullopt;
  if (cursor.take_any({"emotion:", "感情:", "感情："})) {
    const bool emphasis_is_closed = cursor.take(emphasis);
    cursor.skip_space();
    const std::optional<Emotion> emotion = emotion_named(cursor.take_word(), true);
    if (!emphasis_is_closed) cursor.take(emphasis);
    cursor.take_any({".", "。"});
    return emotion;
  }
  if (place != MarkPlace::start) return std::nullopt;
  const std::optional<Emotion> emotion = emotion_named(cursor.take_word(), false);
  if (!emotion) return std::nullopt;
  const bool has_colon = cursor.take_colon();
  if (!cursor.take(emphasis)) return std::nullopt;
  return has_colon || cursor.take_colon() || cursor.is_at_line_end() ? emotion : std::nullopt;
}

// Reads "[Happy]", or what a small model writes for it.
std::optional<Emotion> read_mark(MarkCursor& cursor, MarkPlace place) {
  std::string_view emphasis;
  for (const std::string_view sign : {"**", "*"}) {
    if (emphasis.empty() && cursor.take(sign)) emphasis = sign;
  }
  if (emphasis.empty() && place == MarkPlace::start && cursor.take("`")) emphasis = "`";
  for (const Brackets& brackets : kMarkBrackets) {
    if (!cursor.take(brackets.opening)) continue;
    const std::optional<Emotion> emotion = read_in_brackets(cursor, brackets, place);
    if (!emotion || !cursor.take(emphasis)) return std::nullopt;
    if (place == MarkPlace::start) cursor.take_colon();
    return emotion;
  }
  return read_without_brackets(cursor, emphasis, place);
}

}  // namespace

std::string_view name_of(Emotion emotion) { return kEmotionWords.at(static_cast<std::size_t>(emotion)).name; }

std::string MarkFilter::feed(std::string_view piece) {
  held_ += piece;
  return pass(/*is_all=*/false);
}

std::string MarkFilter::finish() { return pass(/*is_all=*/true); }

std::string MarkFilter::filter_all(std::string_view reply) {
  held_ += reply;
  return std::string(trim(finish()));
}

std::optional<Emotion> MarkFilter::emotion_within(std::size_t size) const {
  if (marks_.empty()) return std::nullopt;
  const auto beyond = std::ranges::lower_bound(marks_, size, {}, &Mark::offset);
  return (beyond == marks_.begin() ? beyond : beyond - 1)->emotion;
}

std::string MarkFilter::pass(bool is_all) {
  std::string text;
  std::string_view rest = held_;
  while (!rest.empty()) {
    MarkCursor cursor(rest);
    const auto emotion = is_in_span_ || is_in_fence_ ? std::nullopt : read_mark(cursor, place_);
    if (cursor.ran_out() && !is_all) break;  // More text could change the result.
    if (emotion) {
      marks_.push_back({given_ + text.size(), *emotion});
      drops_spaces_ = follows_space_;
      rest.remove_prefix(cursor.taken());
      continue;
    }
    const CodePoint next = first_code_point(rest);
    if (follow(next.value)) text += rest.substr(0, next.size);
    rest.remove_prefix(next.size);
  }
  held_.erase(0, held_.size() - rest.size());
  given_ += text.size();
  return text;
}

bool MarkFilter::follow(char32_t character) {
  const bool ends_line = character == '\n' || character == '\r';
  const bool is_space = ends_line || character == ' ' || character == U'　';
  if (is_space && (place_ == MarkPlace::start || (drops_spaces_ && !ends_line))) return false;
  drops_spaces_ = false;
  follows_space_ = is_space;
  follow_code(character);
  const bool is_of_name = is_letter_or_digit(character) || character == '_' || character == ']';
  if (is_space && !ends_line) {
    if (place_ == MarkPlace::after_name) place_ = MarkPlace::in_sentence;
  } else if (is_of_name) {
    place_ = is_cjk(character) ? MarkPlace::in_sentence : MarkPlace::after_name;
  } else {
    const bool may_end_sentence = character > 0x7F || contains(".!?~\n\r", encode_utf8(character));
    place_ = may_end_sentence ? MarkPlace::between_sentences : MarkPlace::in_sentence;
  }
  return true;
}

void MarkFilter::follow_code(char32_t character) {
  backticks_in_a_row_ = character == '`' ? backticks_in_a_row_ + 1 : 0;
  if (backticks_in_a_row_ == 1) is_in_span_ = !is_in_span_;
  if (backticks_in_a_row_ == 3) is_in_fence_ = !is_in_fence_;
  if (character == '\n') is_in_span_ = false;
}

}  // namespace automata
