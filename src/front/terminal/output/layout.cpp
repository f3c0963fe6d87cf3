#include "front/terminal/output/layout.hpp"

#include <algorithm>

#include "front/terminal/output/wrap.hpp"

namespace automata::terminal {
namespace {
constexpr int kPromptWidth = 2;
}

Layout::Layout(std::string_view text, int columns, Ruler ruler)
    : text_(text),
      columns_(std::max(columns, 1)),
      margin_(columns >= kPromptWidth + 2 ? kPromptWidth : 0),
      ruler_(ruler) {
  std::size_t begin = 0;
  int column = margin_;
  for (std::size_t at = 0; at <= text.size();) {
    const std::string_view grapheme = first_grapheme(text.substr(at));
    const bool ends_line = grapheme.empty() || grapheme == "\n";
    const int width = ends_line ? 1 : cell_width(grapheme);  // The caret needs a cell at the end of a line.
    if (column + width > columns_ && at > begin) {
      rows_.push_back({begin, at});
      begin = at;
      column = margin_;
    }
    column += width;
    if (ends_line) {
      rows_.push_back({begin, at});
      begin = at + 1;
      column = margin_;
    }
    at += ends_line ? 1 : grapheme.size();
  }
}

int Layout::cell_width(std::string_view grapheme) const {
  if (grapheme == "\t") return static_cast<int>(kTabSpaces.size());
  return ruler_.width(escape_controls(grapheme));
}

int Layout::row_of(std::size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(rows_, offset, {}, &Row::begin) - rows_.begin()) - 1;
}

int Layout::column_of(std::size_t offset) const {
  int column = margin_;
  for (std::size_t at = rows_[row_of(offset)].begin; at < offset;) {
    const std::string_view grapheme = first_grapheme(text_.substr(at));
    column += cell_width(grapheme);
    at += grapheme.size();
  }
  return std::min(column, columns_ - 1);
}

std::size_t Layout::offset_at(int row, int column) const {
  std::size_t at = rows_[row].begin;
  for (int reached = margin_; at < rows_[row].end;) {
    const std::string_view grapheme = first_grapheme(text_.substr(at));
    reached += cell_width(grapheme);
    if (reached > column || row_of(at + grapheme.size()) != row) break;
    at += grapheme.size();
  }
  return at;
}

Frame Layout::frame(const Line& prompt, std::size_t caret, int height) const {
  height = std::clamp(height, 1, row_count());
  const int first = std::clamp(row_of(caret) - height / 2, 0, row_count() - height);
  Frame result{.cursor_row = row_of(caret) - first, .cursor_column = column_of(caret)};
  for (int row = first; row < first + height; ++row) {
    const bool more_above = row == first && row > 0;
    const bool more_below = row == first + height - 1 && row + 1 < row_count();
    Line line;
    if (margin_ > 0) line = row == 0 ? prompt : Line(more_above || more_below ? ": " : "  ", kDim);
    line.add(text_.substr(rows_[row].begin, rows_[row].end - rows_[row].begin));
    result.rows.push_back(rows_of(line.clip(), columns_, ruler_).front());
  }
  return result;
}

}  // namespace automata::terminal
