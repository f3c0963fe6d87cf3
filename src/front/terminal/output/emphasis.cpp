#include "front/terminal/output/markdown.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::terminal {
namespace {

struct Piece {
  std::string_view text;  // Of a run of marks: those that found no partner.
  bool code = false;
  bool opens = false;
  bool closes = false;
  int bold_change = 0;
  int italic_change = 0;
};

struct Neighbour {
  bool space;
  bool punctuation;
  bool cjk;
  bool is_word() const { return !space && !punctuation; }
};

Neighbour neighbour(char32_t value) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(value));
  return {value == '\t' || category == UTF8PROC_CATEGORY_ZS,
          category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_SO, is_cjk(value)};
}

// CommonMark's flanking rules, but CJK text, which has no spaces, may touch a mark on either side.
Piece mark_run(std::string_view text, std::size_t at, std::size_t size) {
  const std::string_view run = text.substr(at, size);
  const char32_t previous = last_code_point(text.substr(0, at), U' ');
  const Neighbour before = neighbour(previous);
  const Neighbour after =
      neighbour(at + size < text.size() ? first_code_point(text.substr(at + size)).value : U' ');
  const bool cjk = before.cjk || after.cjk;
  const bool in_word = before.is_word() && after.is_word();
  // Programmers write snake_case, __init__, 2*3, 2**8 and src/*.cpp, and mean no emphasis.
  const bool literal =
      run[0] == '_' ? in_word || size > 1 : (in_word && !cjk) || (size == 1 && previous == '/');
  if (literal) return {run};
  return {.text = run,
          .opens = !after.space && (!after.punctuation || !before.is_word() || cjk),
          .closes = !before.space && (!before.punctuation || !after.is_word() || cjk)};
}

std::size_t run_size(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(text[at], at), text.size()) - at;
}

std::size_t closing_backticks(std::string_view text, std::size_t from, std::size_t size) {
  std::size_t at = text.find('`', from);
  while (at != std::string_view::npos && run_size(text, at) != size)
    at = text.find('`', at + run_size(text, at));
  return at;
}

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t size = text[at] == '\\' ? 1 : run_size(text, at);
    if (text[at] == '*' || text[at] == '_') {
      pieces.push_back(mark_run(text, at, size));
    } else if (text[at] == '`') {
      const std::size_t close = closing_backticks(text, at + size, size);
      const bool closed = close != std::string_view::npos;
      pieces.push_back({closed ? text.substr(at + size, close - at - size) : text.substr(at, size), closed});
      if (closed) at = close;
    } else if (text[at] == '\\' && at + 1 < text.size() && contains("*_`", text.substr(at + 1, 1))) {
      pieces.push_back({text.substr(at + 1, 1)});
      size = 2;
    } else {
      size = std::min(text.find_first_of("*_`\\", at + 1), text.size()) - at;
      pieces.push_back({text.substr(at, size)});
    }
    at += size;
  }
  return pieces;
}

void pair_marks(std::vector<Piece>& pieces, char mark) {
  std::vector<Piece*> open;
  for (Piece& piece : pieces) {
    if (!piece.text.starts_with(mark)) continue;
    while (piece.closes && !piece.text.empty() && !open.empty()) {
      Piece& opener = *open.back();
      // In 太字**と*斜体*です** the lone marks could close as well as open.
      if (piece.opens && piece.text.size() + opener.text.size() == 3) break;
      const std::size_t used = std::min({opener.text.size(), piece.text.size(), std::size_t{2}});
      ++(used == 2 ? opener.bold_change : opener.italic_change);
      --(used == 2 ? piece.bold_change : piece.italic_change);
      opener.text.remove_prefix(used);
      piece.text.remove_prefix(used);
      if (opener.text.empty()) open.pop_back();
    }
    if (piece.opens && !piece.text.empty()) open.push_back(&piece);
  }
}

}  // namespace

Line render_emphasis(std::string_view text, Style base) {
  std::vector<Piece> pieces = pieces_of(text);
  pair_marks(pieces, '*');
  pair_marks(pieces, '_');
  Line line;
  int bold = 0;
  int italic = 0;
  for (const Piece& piece : pieces) {
    bold += piece.bold_change;
    italic += piece.italic_change;
    line.add(piece.text, {.colour = piece.code ? Style::Colour::cyan : base.colour,
                          .bold = base.bold || bold > 0,
                          .dim = base.dim,
                          .italic = base.italic || italic > 0});
  }
  return line;
}

}  // namespace automata::terminal
