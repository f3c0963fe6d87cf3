#include "front/terminal/input/editor.hpp"

#include <algorithm>
#include <utility>

#include "front/terminal/input/motion.hpp"
#include "front/terminal/output/layout.hpp"

namespace automata::terminal {

Editor::Editor(Ruler ruler, std::vector<std::string> history)
    : ruler_(ruler), history_(std::move(history)), recalled_(history_.size()) {}

Editor::Result Editor::press(const Key& key, int columns) {
  using enum Key::Kind;
  const bool after_kill = std::exchange(just_killed_, false);
  switch (key.kind) {
    case text:
    case paste:
      return insert(key.text);
    case paste_too_long:
      return Result::too_long;
    case enter:
      return submit();
    case new_line:
      return insert("\n");
    case yank:
      return insert(killed_);
    case transpose:
      swap_graphemes();
      break;
    case up:
    case down:
      move_rows(key.kind == up ? -1 : 1, columns);
      break;
    case backspace:
    case erase:
    case erase_or_leave:
      erase_to(target_of(key.kind));
      break;
    case kill_word_left:
    case kill_word_right:
    case kill_to_space:
    case kill_to_home:
    case kill_to_end:
      kill_to(target_of(key.kind), after_kill);
      break;
    default:
      caret_ = target_of(key.kind);
  }
  return Result::edited;
}

std::size_t Editor::target_of(Key::Kind kind) const {
  using enum Key::Kind;
  switch (kind) {
    case left:
    case backspace:
      return grapheme_before(text_, caret_);
    case right:
    case erase:
    case erase_or_leave:
      return grapheme_after(text_, caret_);
    case word_left:
    case kill_word_left:
      return word_before(text_, caret_);
    case word_right:
    case kill_word_right:
      return word_after(text_, caret_);
    case kill_to_space:
      return field_before(text_, caret_);
    case home:
      return line_start(text_, caret_);
    case end:
      return line_end(text_, caret_);
    // With nothing left on that side of the line, these two take the line break.
    case kill_to_home:
      return std::min(line_start(text_, caret_), grapheme_before(text_, caret_));
    case kill_to_end:
      return std::max(line_end(text_, caret_), grapheme_after(text_, caret_));
    default:
      return caret_;
  }
}

void Editor::replace(std::string text) {
  text_ = std::move(text);
  caret_ = text_.size();
}

std::string Editor::take() {
  caret_ = 0;
  recalled_ = history_.size();
  return std::exchange(text_, {});
}

void Editor::remember(const std::string& message) {
  if (history_.empty() || history_.back() != message) history_.push_back(message);
  recalled_ = history_.size();
}

Editor::Result Editor::insert(std::string_view text) {
  if (text_.size() + text.size() > kMaxInputBytes) return Result::too_long;
  text_.insert(caret_, text);
  caret_ += text.size();
  settle_caret();
  return Result::edited;
}

Editor::Result Editor::submit() {
  if (caret_ == 0 || caret_ != line_end(text_, caret_) || text_[caret_ - 1] != '\\') return Result::submitted;
  text_[caret_ - 1] = '\n';
  return Result::edited;
}

void Editor::erase_to(std::size_t offset) {
  const std::size_t from = std::min(offset, caret_);
  text_.erase(from, std::max(offset, caret_) - from);
  caret_ = from;
  settle_caret();
}

void Editor::kill_to(std::size_t offset, bool joins_last_kill) {
  just_killed_ = joins_last_kill || offset != caret_;
  if (offset == caret_) return;
  if (!joins_last_kill) killed_.clear();
  killed_ = offset < caret_ ? text_.substr(offset, caret_ - offset) + killed_
                            : killed_ + text_.substr(caret_, offset - caret_);
  erase_to(offset);
}

void Editor::swap_graphemes() {
  const std::size_t middle = caret_ == line_end(text_, caret_) ? grapheme_before(text_, caret_) : caret_;
  if (middle == 0) return;
  const std::size_t first = grapheme_before(text_, middle);
  caret_ = grapheme_after(text_, middle);
  std::rotate(text_.data() + first, text_.data() + middle, text_.data() + caret_);
  settle_caret();
}

void Editor::move_rows(int step, int columns) {
  const Layout layout(text_, columns, ruler_);
  const int row = layout.row_of(caret_) + step;
  // A long message that was only just recalled is passed with one key, not row by row.
  const bool browsing = recalled_ < history_.size() && caret_ == text_.size() && text_ == history_[recalled_];
  if (browsing || row < 0 || row >= layout.row_count()) {
    recall(step);
  } else {
    caret_ = layout.offset_at(row, layout.column_of(caret_));
  }
}

void Editor::recall(int step) {
  if (recalled_ == (step < 0 ? 0 : history_.size())) return;
  if (recalled_ == history_.size()) draft_ = text_;
  recalled_ += step;
  replace(recalled_ == history_.size() ? draft_ : history_[recalled_]);
}

// An edit can join what stands on both sides of the caret into one grapheme.
void Editor::settle_caret() {
  if (caret_ > 0 && caret_ < text_.size()) caret_ = grapheme_after(text_, grapheme_before(text_, caret_));
}

}  // namespace automata::terminal
