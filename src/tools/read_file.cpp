#include <algorithm>
#include <limits>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/file_kind.hpp"
#include "tools/read_media.hpp"
#include "tools/text_files.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

// Where the line of that number begins. Holds one piece of the file at a time.
std::int64_t start_of_line(const Fd& file, int number, const std::string& path, const std::stop_token& stop) {
  constexpr std::size_t kPiece = std::size_t{256} * 1024;
  std::int64_t position = 0;
  for (int line = 1; line < number;) {
    if (stop.stop_requested()) throw Cancelled();
    const std::string piece = read_at(file, position, kPiece);
    std::size_t at = 0;
    while (line < number && (at = piece.find('\n', at)) != std::string::npos) {
      ++at;
      ++line;
    }
    position += static_cast<std::int64_t>(std::min(at, piece.size()));
    if (piece.empty() || (line == number && read_at(file, position, 1).empty())) {
      const bool ends_its_line = position == 0 || read_at(file, position - 1, 1) == "\n";
      throw Error(
          prompt("read.past_end", fmt::arg("path", path), fmt::arg("lines", line - (ends_its_line ? 1 : 0))));
    }
  }
  return position;
}

ToolResult read_text_lines(const Location& place, const Fd& file, int first, int limit,
                           const ToolContext& context) {
  const std::string bytes =
      read_at(file, start_of_line(file, first, place.path, context.stop), context.max_bytes + 1);

  std::size_t size = 0;
  int count = 0;
  for (const std::string_view line : split_lines(bytes)) {
    if (count == limit || size + line.size() > context.max_bytes) break;
    size += line.size();
    ++count;
  }
  const bool line_too_long = count == 0 && !bytes.empty();
  const std::string_view shown =
      line_too_long ? utf8_head(bytes, context.max_bytes) : std::string_view(bytes).substr(0, size);
  require_text(shown, place.path);

  std::string text = bytes.empty() ? prompt("read.empty") : as_plain_lines(shown);
  if (line_too_long) {
    text += "\n" + prompt("read.long_line", fmt::arg("line", first), fmt::arg("bytes", shown.size()),
                          fmt::arg("next", first + 1));
  } else if (size < bytes.size()) {
    text += prompt("read.more", fmt::arg("first", first), fmt::arg("last", first + count - 1),
                   fmt::arg("next", first + count));
  }
  return {.text = text, .summary = counted(count, "line")};
}

ToolResult read_any_file(Workspace& workspace, const std::shared_ptr<PdfReader>& pdfs, const Json& arguments,
                         const ToolContext& context) {
  const Location place = workspace.locate(text_at(arguments, "path"), Workspace::Intent::read);
  const Fd file = open_regular(place);
  const int first = std::max(count_at(arguments, "offset"), 1);
  const int limit =
      count_at(arguments, "limit") > 0 ? count_at(arguments, "limit") : std::numeric_limits<int>::max();
  const FileKind kind = kind_of(read_at(file, 0, kSignatureBytes));
  ToolResult result = kind.is_picture() ? read_picture(place, file, context)
                      : kind.family == FileKind::Family::pdf
                          ? pdfs->read(place, file, first, limit, context)
                          : read_text_lines(place, file, first, limit, context);
  workspace.seen().insert(place.path);
  result.text.insert(0, respelling_note(place));
  return result;
}

}  // namespace

Tool read_file_tool(const ToolKit& kit) {
  return {
      "read_file", prompt("tool.read_file"),
      flat_schema({{"path", "string"}, {"offset?", "integer"}, {"limit?", "integer"}}), Tool::Effect::none,
      std::bind_front(read_any_file, std::ref(kit.workspace), std::make_shared<PdfReader>(kit.workspace))};
}

}  // namespace automata
