#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "speech/letters.hpp"
#include "speech/speech.hpp"

namespace automata {
namespace {

constexpr std::size_t kMaxWord = 40;

bool is_ascii_word(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

std::size_t span_of(std::string_view text, const auto& belongs) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

std::string_view without_line_marks(std::string_view line) {
  for (std::size_t before = 0; before != line.size();) {
    before = line.size();
    line = trim(line);
    for (const char* mark : {">", "- ", "* ", "+ ", "・", "[ ] ", "[x] ", "|"}) consume(line, mark);
    while (line.starts_with("##") || line.starts_with("# ")) line.remove_prefix(1);
  }
  if (line.ends_with('|')) line.remove_suffix(1);
  return line;
}

// To the bracket that closes the one at the front, which must be there. 0 if none does.
std::size_t bracketed_size(std::string_view text, char close) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == text.front()) ++depth;
    if (text[at] == close && --depth == 0) return at + 1;
  }
  return 0;
}

bool skip_link_target(std::string_view& text) {
  if (!text.starts_with("](")) return false;
  text.remove_prefix(1 + bracketed_size(text.substr(1), ')'));
  return true;
}

bool skip_address(std::string_view& text) {
  const std::size_t scheme = span_of(text, is_ascii_word);
  if (scheme == 0 || !(text.substr(scheme).starts_with("://") || text.starts_with("www."))) return false;
  // A path may hold Japanese, but a particle straight after an address is the sentence going on.
  std::size_t size = 0;
  for (bool in_name = false; size < text.size();) {
    const CodePoint next = first_code_point(text.substr(size));
    const bool is_ascii = next.value > ' ' && next.value < 0x7F && !contains("<>\"`", text.substr(size, 1));
    const bool is_kana = next.value >= U'ぁ' && next.value <= U'ゖ';
    in_name = !is_ascii && is_letter_or_digit(next.value) && !is_kana && (in_name || text[size - 1] == '/');
    if (!is_ascii && !in_name) break;
    size += next.size;
  }
  text.remove_prefix(text.substr(0, size).find_last_not_of(".,;:!?)") + 1);
  return true;
}

bool skip_tag(std::string_view& text) {
  std::string_view inside = text;
  if (!(consume(inside, "</") || consume(inside, "<")) || inside.empty() ||
      std::isalpha(static_cast<unsigned char>(inside.front())) == 0)
    return false;
  const std::size_t size = bracketed_size(text, '>');
  text.remove_prefix(size);
  return size > 0;
}

// Such as (^_^) or (´・ω・`): brackets round more signs than letters.
bool skip_face(std::string_view& text) {
  std::string_view inside = text;
  if (!consume(inside, "(") && !consume(inside, "（")) return false;
  const std::size_t end = std::min(inside.find(')'), inside.find("）"));
  if (end > kMaxWord) return false;
  const std::string_view face = inside.substr(0, end);
  if (face.find_first_of("0123456789") != face.npos ||
      2 * bare_letters(face).size() >= count_characters(face))
    return false;
  text = inside.substr(end + first_code_point(inside.substr(end)).size);
  return true;
}

bool take_code(std::string_view& text, std::string_view for_code, std::string& spoken) {
  const std::string_view ticks = text.substr(0, text.find_first_not_of('`'));
  const std::size_t end = ticks.empty() ? text.npos : text.find(ticks, ticks.size());
  if (end == text.npos) return false;
  const std::string_view code = trim(text.substr(ticks.size(), end - ticks.size()));
  const bool is_name = code.size() <= kMaxWord && code.find_first_of("(){}[]<>=|&;$\\/*\"'") == code.npos &&
                       !contains(code, " -");
  spoken += is_name ? replace_all(code, "_", " ") : std::string(for_code);
  text.remove_prefix(end + ticks.size());
  return true;
}

// One that is too long to say is a hash, a key or the like.
bool take_latin_word(std::string_view& text, std::string& spoken) {
  const std::size_t size = span_of(text, is_ascii_word);
  if (size <= kMaxWord) spoken += text.substr(0, size);
  text.remove_prefix(size);
  return size > 0;
}

bool is_symbol_or_invisible(char32_t character) {
  if (std::u32string_view(U"°℃℉№").find(character) != std::u32string_view::npos) return false;
  const utf8proc_category_t kind = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return kind == UTF8PROC_CATEGORY_SO || kind == UTF8PROC_CATEGORY_CN || kind == UTF8PROC_CATEGORY_CO ||
         kind == UTF8PROC_CATEGORY_ME || (character >= 0xFE00 && character <= 0xFE0F) ||
         (character >= 0x1F000 && character <= 0x1FAFF) || character == 0x200D || character == 0x200B ||
         character == 0xFEFF || (character >= 0xE0000 && character <= 0xE007F);
}

void take_character(std::string_view& text, std::string& spoken) {
  const CodePoint next = first_code_point(text);
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  const std::string_view before = trim_end(spoken);
  const std::string_view after = trim(text.substr(next.size));
  const bool joins_numbers =
      !before.empty() && is_digit(before.back()) && !after.empty() && is_digit(after.front());
  if (next.value == '*' && joins_numbers) {
    spoken += "×";
  } else if (next.value == '|' || next.value == U'→') {
    spoken.resize(before.size());
    spoken += ", ";
  } else if (next.value == '_' || next.value <= ' ' || is_symbol_or_invisible(next.value)) {
    spoken += ' ';
  } else if (!contains("*`[]\\~", text.substr(0, next.size)) || (next.value == '~' && joins_numbers)) {
    spoken += text.substr(0, next.size);
  }
  text.remove_prefix(next.size);
}

// Closes the gaps that dropped things have left.
std::string tidied(const std::string& spoken) {
  std::string text;
  for (const std::string_view word : split(spoken, ' ')) {
    if (word.empty()) continue;
    const bool is_only_stops = word.find_first_not_of(".,;:!?") == word.npos;
    if (!text.empty() && !is_only_stops) text += ' ';
    text += word;
  }
  for (const char* empty : {"()", "( )", "（）", "「」"}) text = replace_all(text, empty, "");
  return std::string(trim(text));
}

// Each `skip_` and `take_` consumes what it recognises at the front of the text, or else leaves that as it
// was.

// What to read aloud of one sentence of Markdown. `for_code` stands in for code that is more than a name.
std::string speakable(std::string_view sentence, std::string_view for_code) {
  std::string spoken;
  for (std::string_view rest = without_line_marks(sentence); !rest.empty();) {
    if (skip_tag(rest)) {
      spoken += ' ';
    } else if (!(consume(rest, "![") || skip_link_target(rest) || skip_address(rest) || skip_face(rest) ||
                 take_code(rest, for_code, spoken) || take_latin_word(rest, spoken))) {
      take_character(rest, spoken);
    }
  }
  return bare_letters(spoken).empty() ? "" : tidied(spoken);
}

}  // namespace

SentenceStream::SentenceStream(const std::string& language)
    : is_japanese_(language == "ja" || language.starts_with("ja-")) {}

std::vector<Sentence> SentenceStream::feed(std::string_view piece) {
  cutter_.append(piece);
  std::vector<Sentence> ready;
  while (const auto cut = cutter_.next()) ready.push_back({cut->text, spoken_for(*cut)});
  return ready;
}

std::vector<Sentence> SentenceStream::finish() {
  cutter_.close();
  std::vector<Sentence> rest = feed("");
  cutter_ = {};
  has_mentioned_code_ = false;
  return rest;
}

std::string SentenceStream::spoken_for(const SentenceCutter::Piece& piece) {
  using Kind = SentenceCutter::Piece::Kind;
  if (piece.kind == Kind::prose)
    return speakable(piece.text, is_japanese_ ? "画面のコード" : "the code on the screen");
  if (piece.kind == Kind::reasoning || std::exchange(has_mentioned_code_, true)) return "";
  return is_japanese_ ? "コードは画面に表示しています。" : "The code is on the screen.";
}

}  // namespace automata
