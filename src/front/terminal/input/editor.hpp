#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "front/terminal/input/keys.hpp"
#include "front/terminal/output/ruler.hpp"

namespace automata::terminal {

/// The message being typed. It knows nothing of the terminal but its width.
class Editor {
 public:
  enum class Result { edited, submitted, too_long };

  explicit Editor(Ruler ruler = {}, std::vector<std::string> history = {});

  /// Ignores the keys that are not about text, such as Ctrl-C.
  Result press(const Key& key, int columns);

  const std::string& text() const { return text_; }
  /// A byte offset, always between graphemes.
  std::size_t caret() const { return caret_; }

  /// Leaves the caret at the end.
  void replace(std::string text);
  /// Empties the editor.
  std::string take();
  void remember(const std::string& message);

 private:
  Result insert(std::string_view text);
  Result submit();
  void erase_to(std::size_t offset);
  void kill_to(std::size_t offset, bool joins_last_kill);
  void swap_graphemes();
  void move_rows(int step, int columns);
  void recall(int step);
  void settle_caret();
  std::size_t target_of(Key::Kind kind) const;

  Ruler ruler_;
  std::string text_;
  std::size_t caret_ = 0;
  std::string killed_;
  bool just_killed_ = false;
  std::vector<std::string> history_;
  std::size_t recalled_;  ///< history_.size() while the draft is shown.
  std::string draft_;
};

}  // namespace automata::terminal
