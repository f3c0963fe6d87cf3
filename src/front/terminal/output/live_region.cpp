#include "front/terminal/output/live_region.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "front/terminal/output/wrap.hpp"

namespace automata::terminal {
namespace {

std::string move_down(int rows) {
  return rows == 0 ? "" : fmt::format("\x1b[{}{}", std::abs(rows), rows < 0 ? 'A' : 'B');
}

std::string move_to_cursor(const Frame& frame, int from_row) {
  return fmt::format("{}\x1b[{}G", move_down(frame.cursor_row - from_row), frame.cursor_column + 1);
}

// If the terminal draws a character wider than we measured it, the row is cut and our count of rows holds.
std::string without_wrapping(const std::string& bytes) { return "\x1b[?7l" + bytes + "\x1b[?7h"; }

// Terminals that know synchronised output show it all at once; on the others the cursor does not dart about.
std::string as_one_image(const std::string& bytes) {
  return "\x1b[?2026h\x1b[?25l" + bytes + "\x1b[?25h\x1b[?2026l";
}

}  // namespace

std::string LiveRegion::update(const Lines& scrollback, const Frame& frame, int columns) {
  const bool in_place = scrollback.empty() && columns == columns_ && frame.rows.size() == shown_.rows.size();
  if (in_place && frame == shown_) return "";
  std::string bytes = in_place ? patch(frame) : erase(columns);
  for (const Line& line : scrollback) {
    for (const Line& row : line.fit() == Line::Fit::terminal ? Lines{line} : rows_of(line, columns, ruler_)) {
      bytes += paint(row) + "\r\n";
    }
  }
  if (!in_place) bytes += draw(frame);
  const bool only_text = shown_.rows.empty() && frame.rows.empty();
  shown_ = frame;
  columns_ = columns;
  return only_text ? bytes : as_one_image(bytes);
}

std::string LiveRegion::clear_screen() {
  shown_ = {};
  return "\x1b[H\x1b[2J";
}

std::string LiveRegion::erase(int columns) const {
  if (shown_.rows.empty()) return "";
  // Erasing down from the second column, since from the top left corner tmux would save the screen first.
  return move_down(-rows_above_cursor(columns)) + "\x1b[2G\x1b[J\r\x1b[2K";
}

std::string LiveRegion::draw(const Frame& frame) const {
  if (frame.rows.empty()) return "";
  std::string bytes;
  for (const Line& row : frame.rows) bytes += (&row == &frame.rows.front() ? "\r" : "\r\n") + paint(row);
  return without_wrapping(bytes) + move_to_cursor(frame, static_cast<int>(frame.rows.size()) - 1);
}

// Leaves unchanged rows alone, so that a spinner does not disturb what the IME has drawn at the caret.
std::string LiveRegion::patch(const Frame& frame) const {
  std::string bytes;
  int at = shown_.cursor_row;
  for (int row = 0; row < static_cast<int>(frame.rows.size()); ++row) {
    if (frame.rows[row] == shown_.rows[row]) continue;
    bytes += move_down(row - at) + "\r\x1b[2K" + paint(frame.rows[row]);
    at = row;
  }
  return without_wrapping(bytes) + move_to_cursor(frame, at);
}

// A terminal that gets narrower wraps the rows that it shows, and the cursor stays with its character.
int LiveRegion::rows_above_cursor(int columns) const {
  if (columns >= columns_) return shown_.cursor_row;
  int count = 0;
  for (int row = 0; row < shown_.cursor_row; ++row) {
    count += static_cast<int>(rows_of(shown_.rows[row], columns, ruler_).size());
  }
  const Lines parts = rows_of(shown_.rows[shown_.cursor_row], columns, ruler_);
  int column = shown_.cursor_column;
  for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
    column -= ruler_.width(parts[part].text());
    if (column >= 0) ++count;
  }
  return count;
}

}  // namespace automata::terminal
