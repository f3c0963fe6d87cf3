#include <algorithm>
#include <span>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/edit_match.hpp"
#include "tools/text_files.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

// Whole lines start on a line of their own.
EditMatches appending(std::string_view file, const std::string& addition) {
  const bool needs_break = !file.empty() && !file.ends_with('\n') && !file.ends_with('\r') &&
                           addition.ends_with('\n') && !addition.starts_with('\n');
  return {{{file.size(), 0, with_line_ends_of(file, (needs_break ? "\n" : "") + addition)}}};
}

void require_one_place(std::string_view file, const EditMatches& matches, const Json& arguments,
                       const std::string& path) {
  if (matches.splices.empty()) {
    const NearestLines nearest = nearest_lines(file, text_at(arguments, "old"));
    throw Error(prompt(nearest.text.empty() ? "edit.no_match" : "edit.nearest", fmt::arg("path", path),
                       fmt::arg("line", nearest.first), fmt::arg("text", trim_end(nearest.text))));
  }
  if (matches.splices.size() == 1 || member(arguments, "replace_all") == true) return;
  std::vector<std::ptrdiff_t> lines;
  for (const Splice& splice :
       std::span(matches.splices).first(std::min<std::size_t>(matches.splices.size(), 8))) {
    lines.push_back(std::ranges::count(file.substr(0, splice.offset), '\n') + 1);
  }
  throw Error(prompt("edit.ambiguous", fmt::arg("path", path), fmt::arg("count", matches.splices.size()),
                     fmt::arg("lines", join(lines, ", "))));
}

ToolResult edit_text(Workspace& workspace, const Json& arguments, const ToolContext& /*context*/) {
  const std::string old = text_at(arguments, "old");
  const std::string replacement = text_at(arguments, "new");
  const Location place = workspace.locate(text_at(arguments, "path"), Workspace::Intent::write);
  const std::string before = !place.status && old.empty()
                                 ? ""
                                 : read_whole_text(workspace.locate(place.path, Workspace::Intent::read));
  std::string_view body = before;
  std::string after = consume(body, kByteOrderMark) ? std::string(kByteOrderMark) : "";

  const EditMatches matches = old.empty() ? appending(body, replacement) : find_edit(body, old, replacement);
  require_one_place(body, matches, arguments, place.path);
  std::size_t copied = 0;
  for (const Splice& splice : matches.splices) {
    after.append(body.substr(copied, splice.offset - copied)).append(splice.text);
    copied = splice.offset + splice.size;
  }
  after += body.substr(copied);
  if (after == before) throw Error(prompt("edit.unchanged", fmt::arg("path", place.path)));

  ToolResult result = save_text(place, before, after);
  workspace.seen().insert(place.path);
  result.text = respelling_note(place) + prompt(old.empty() ? "edit.appended" : "edit.done",
                                                fmt::arg("path", place.path),
                                                fmt::arg("places", counted(matches.splices.size(), "place")));
  if (!matches.exact) result.text += " " + prompt("edit.inexact");
  return result;
}

}  // namespace

Tool edit_file_tool(const ToolKit& kit) {
  return {
      "edit_file", prompt("tool.edit_file"),
      flat_schema({{"path", "string"}, {"old", "string"}, {"new", "string"}, {"replace_all?", "boolean"}}),
      Tool::Effect::writes_path, std::bind_front(edit_text, std::ref(kit.workspace))};
}

}  // namespace automata
