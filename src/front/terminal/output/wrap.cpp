#include "front/terminal/output/wrap.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::terminal {
namespace {

struct Cell {
  std::string_view text;
  Style style;
  int width = 1;
};

using Cells = std::span<const Cell>;

std::vector<Cell> cells_of(const Line& line, int columns, const Ruler& ruler) {
  std::vector<Cell> cells;
  for (const Line::Span& span : line.spans()) {
    for (std::string_view rest = span.text; !rest.empty();) {
      const std::string_view grapheme = first_grapheme(rest);
      rest.remove_prefix(grapheme.size());
      const int width = ruler.grapheme_width(grapheme);
      if (grapheme == "\t") {
        cells.insert(cells.end(), kTabSpaces.size(), {" ", span.style});
      } else {
        cells.push_back(width > columns ? Cell{"?", span.style} : Cell{grapheme, span.style, width});
      }
    }
  }
  return cells;
}

std::size_t cells_that_fit(Cells cells, int columns) {
  std::size_t count = 0;
  while (count < cells.size() && cells[count].width <= columns) columns -= cells[count++].width;
  return count;
}

// Japanese has no spaces, and breaks anywhere but next to the inner side of its punctuation.
bool may_break_between(std::string_view before, std::string_view after) {
  if (before == " " || after == " ") return true;
  if (contains("、。，．）」』】！？ー", after) || contains("（「『【", before)) return false;
  return is_cjk(first_code_point(before).value) || is_cjk(first_code_point(after).value);
}

std::size_t whole_words(Cells cells, std::size_t fitting) {
  // A break far to the left would leave the row nearly empty, for a word that has to be cut anyway.
  for (std::size_t count = fitting; count > fitting / 3; --count) {
    if (may_break_between(cells[count - 1].text, cells[count].text)) return count;
  }
  return fitting;
}

Line& add_cells(Line& row, Cells cells) {
  for (const Cell& cell : cells) row.add(cell.text, cell.style);
  return row;
}

Line clipped(Cells cells, int columns, const Ruler& ruler) {
  Line row;
  if (cells_that_fit(cells, columns) == cells.size()) return add_cells(row, cells);
  const int room = columns - ruler.width("…");
  return add_cells(row, cells.first(cells_that_fit(cells, room))).add(room < 0 ? "" : "…", kDim);
}

}  // namespace

Lines rows_of(const Line& line, int columns, const Ruler& ruler) {
  columns = std::max(columns, 1);
  const std::vector<Cell> all = cells_of(line, columns, ruler);
  if (line.fit() == Line::Fit::clip) return {clipped(all, columns, ruler)};

  const std::string hang = replace_all(line.hang(), "\t", kTabSpaces);
  const int hang_width = ruler.width(hang);
  const bool by_words = line.fit() == Line::Fit::words;
  Lines rows;
  Cells rest = all;
  do {
    const bool hangs = !rows.empty() && hang_width * 2 < columns;
    std::size_t count = cells_that_fit(rest, hangs ? columns - hang_width : columns);
    if (by_words && count < rest.size()) count = whole_words(rest, count);
    add_cells(rows.emplace_back(hangs ? hang : "", kDim), rest.first(count));
    rest = rest.subspan(count);
    while (by_words && !rest.empty() && rest.front().text == " ") rest = rest.subspan(1);
  } while (!rest.empty());
  return rows;
}

}  // namespace automata::terminal
