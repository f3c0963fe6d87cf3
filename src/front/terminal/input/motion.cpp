#include "front/terminal/input/motion.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "base/unicode.hpp"
#include "front/terminal/output/wrap.hpp"

namespace automata::terminal {
namespace {

enum class Script { none, hiragana, katakana, ideograph, other };

Script script_at(std::string_view text, std::size_t at) {
  const char32_t value = first_code_point(text.substr(at)).value;
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(value));
  const bool letter_or_number = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
  if (!letter_or_number && value != '_') return Script::none;
  if (value >= 0x3040 && value <= 0x309F) return Script::hiragana;
  if (value >= 0x30A0 && value <= 0x30FF) return Script::katakana;
  return is_cjk(value) ? Script::ideograph : Script::other;
}

Script anything_but_space_at(std::string_view text, std::size_t at) {
  const char32_t value = first_code_point(text.substr(at)).value;
  return value <= ' ' || value == U'　' ? Script::none : Script::other;
}

// Graphemes can only be found forwards.
std::size_t last_run_start(std::string_view text, std::size_t end,
                           Script (*classify)(std::string_view, std::size_t)) {
  std::size_t start = 0;
  Script previous = Script::none;
  for (std::size_t at = 0; at < end; at = grapheme_after(text, at)) {
    const Script script = classify(text, at);
    if (script != Script::none && script != previous) start = at;
    previous = script;
  }
  return start;
}

}  // namespace

std::size_t line_start(std::string_view text, std::size_t at) { return text.substr(0, at).rfind('\n') + 1; }

std::size_t line_end(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

std::size_t grapheme_before(std::string_view text, std::size_t at) {
  if (at == 0) return 0;
  std::size_t start = line_start(text, at - 1);
  while (grapheme_after(text, start) < at) start = grapheme_after(text, start);
  return start;
}

std::size_t grapheme_after(std::string_view text, std::size_t at) {
  return at + first_grapheme(text.substr(at)).size();
}

std::size_t word_before(std::string_view text, std::size_t at) { return last_run_start(text, at, script_at); }

std::size_t word_after(std::string_view text, std::size_t at) {
  while (at < text.size() && script_at(text, at) == Script::none) at = grapheme_after(text, at);
  const std::size_t start = at;
  while (at < text.size() && script_at(text, at) == script_at(text, start)) at = grapheme_after(text, at);
  return at;
}

std::size_t field_before(std::string_view text, std::size_t at) {
  return last_run_start(text, at, anything_but_space_at);
}

}  // namespace automata::terminal
