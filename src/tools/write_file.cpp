#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/names.hpp"
#include "tools/text_files.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

// Empty for a file that is not text, or is too large to compare.
std::optional<std::string> old_text(const Workspace& workspace, const std::string& path) {
  try {
    return read_whole_text(workspace.locate(path, Workspace::Intent::read));
  } catch (const Error&) {
    return std::nullopt;
  }
}

ToolResult write_whole_file(const ToolKit& kit, const Json& arguments, const ToolContext& context) {
  const Location place = kit.workspace.locate(text_at(arguments, "path"), Workspace::Intent::write);
  const std::optional<std::string> old = place.status ? old_text(kit.workspace, place.path) : std::nullopt;
  const std::string before = old.value_or("");
  std::string content = with_line_ends_of(before, text_at(arguments, "content"));
  // The model was shown neither the CRs nor the mark, so it cannot have meant to drop them.
  if (before.starts_with(kByteOrderMark) && !content.starts_with(kByteOrderMark))
    content.insert(0, kByteOrderMark);

  // The refusal shows the file, so the model loses one step and no more.
  const bool unseen = kit.workspace.seen().insert(place.path).second;
  const bool would_lose = place.is(FileStatus::Kind::file) && place.status->size > 0 && content != before;
  if (unseen && would_lose && aid_is_on(kit.settings, Aid::read_first)) {
    throw Error(prompt("write.unread", fmt::arg("path", place.path),
                       fmt::arg("text", old ? as_plain_lines(utf8_head(before, context.max_bytes / 2))
                                            : prompt("write.not_text"))));
  }
  ToolResult result = save_text(place, before, content);
  result.text = respelling_note(place) +
                prompt(old == content ? "write.unchanged" : "write.done", fmt::arg("path", place.path),
                       fmt::arg("lines", counted(split_lines(content).size(), "line")));
  return result;
}

}  // namespace

Tool write_file_tool(const ToolKit& kit) {
  return {"write_file", prompt("tool.write_file"), flat_schema({{"path", "string"}, {"content", "string"}}),
          Tool::Effect::writes_path, std::bind_front(write_whole_file, kit)};
}

}  // namespace automata
