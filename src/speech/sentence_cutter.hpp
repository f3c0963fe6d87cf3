#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace automata {

/// Cuts Markdown into sentences and blocks. It waits wherever the next character could change a cut, so the
/// cuts do not depend on how the text arrives.
class SentenceCutter {
 public:
  struct Piece {
    enum class Kind { prose, code, reasoning };
    std::string text;
    Kind kind = Kind::prose;
  };

  void append(std::string_view text);
  /// No more will come.
  void close() { is_closed_ = true; }
  /// Nothing until more has come.
  std::optional<Piece> next();

 private:
  enum class Step { wait, go_on, cut };

  Step step_in_prose();
  Step step_in_code();
  Step step_in_reasoning();
  std::optional<Step> open_block();
  Step at_full_stop();
  bool is_followed_by_a_sentence(char32_t stop, std::string_view rest) const;
  bool is_too_long_after(char32_t last) const;
  void follow_brackets(char32_t character);

  /// Without a character that is cut short.
  std::string_view unread() const;
  std::string_view read() const { return std::string_view(text_).substr(from_, at_ - from_); }

  std::string text_;
  std::size_t from_ = 0;  ///< Where the current piece begins.
  std::size_t at_ = 0;
  bool is_closed_ = false;
  Piece::Kind kind_ = Piece::Kind::prose;
  std::string closer_;  ///< Ends the current block.
  bool has_words_ = false;
  bool at_line_start_ = true;
  bool in_inline_code_ = false;
  int open_brackets_ = 0;
};

}  // namespace automata
