#include "front/terminal/output/markdown.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::terminal {
namespace {

// The unfinished line is rendered anew for each frame, and no screen shows more than this.
constexpr std::size_t kPreviewBytes = std::size_t{16} * 1024;

std::string_view leading(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_first_not_of(characters));
}

std::string_view fence_marks(std::string_view line) {
  line = trim(line);
  const std::string_view marks = leading(line, line.starts_with('~') ? "~" : "`");
  return marks.size() >= 3 && !contains(line.substr(marks.size()), "`") ? marks : "";
}

bool closes_fence(std::string_view line, std::string_view fence) {
  return fence_marks(line) == trim(line) && trim(line).starts_with(fence);
}

bool is_rule(std::string_view text) {
  const std::string marks = replace_all(text, " ", "");
  return marks.size() >= 3 && contains("-*_", marks.substr(0, 1)) &&
         marks.find_first_not_of(marks[0]) == std::string::npos;
}

// Takes a list item's marker from the front, and returns what stands for it.
std::string take_list_marker(std::string_view& text) {
  if (consume(text, "- ") || consume(text, "* ") || consume(text, "+ ")) return "• ";
  const std::size_t digits = leading(text, "0123456789").size();
  const std::string_view after = text.substr(digits, 2);
  if (digits == 0 || (after != ". " && after != ") ")) return "";
  std::string marker(text.substr(0, digits + 2));
  text.remove_prefix(marker.size());
  return marker;
}

}  // namespace

Lines MarkdownStream::feed(std::string_view chunk) {
  Lines lines;
  for (const std::string_view piece : split_lines(chunk)) {
    partial_ += piece;
    if (piece.ends_with('\n')) end_line(lines);
  }
  return lines;
}

Lines MarkdownStream::unfinished() const {
  if (trim(partial_).empty()) return {};
  Lines lines(blank_lines_);
  lines.push_back(render(trim_end(utf8_tail(partial_, kPreviewBytes))));
  return lines;
}

Lines MarkdownStream::finish() {
  Lines lines;
  end_line(lines);
  *this = MarkdownStream(ruler_, verbatim_);
  return lines;
}

void MarkdownStream::end_line(Lines& lines) {
  const std::string_view text = std::string_view(partial_).substr(0, partial_.find_last_not_of("\r\n") + 1);
  if (trim(text).empty()) {
    if (started_) ++blank_lines_;
  } else {
    lines.resize(lines.size() + blank_lines_);
    lines.push_back(render(text));
    blank_lines_ = 0;
    started_ = true;
    if (fence_.empty()) {
      fence_ = fence_marks(text);
    } else if (closes_fence(text, fence_)) {
      fence_.clear();
    }
  }
  partial_.clear();
}

Line MarkdownStream::render(std::string_view text) const {
  if (verbatim_) return Line(text, *verbatim_).wrap_words();
  if (!fence_.empty()) return Line(text, closes_fence(text, fence_) ? kDim : kCyan);
  if (!fence_marks(text).empty() || is_rule(text)) return Line(text, kDim);
  return render_prose(text);
}

Line MarkdownStream::render_prose(std::string_view text) const {
  std::string hang(leading(text, " \t"));
  text.remove_prefix(hang.size());
  Style style;
  while (consume(text, ">")) {
    consume(text, " ");
    hang += "│ ";
    style.italic = true;
  }
  Line line(hang, style.italic ? kDim : Style{});
  if (const std::size_t level = leading(text, "#").size();
      level >= 1 && level <= 6 && text.substr(level, 1) == " ") {
    text.remove_prefix(level + 1);
    style = level <= 2 ? Style{.colour = Style::Colour::magenta, .bold = true} : kBold;
  } else {
    const std::string marker = take_list_marker(text);
    line.add(marker);
    hang.append(ruler_.width(marker), ' ');
  }
  return line.add(render_emphasis(text, style)).wrap_words(hang);
}

}  // namespace automata::terminal
