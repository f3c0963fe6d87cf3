#include "model/constrained/step_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "model/calls/text_form.hpp"

namespace automata {
namespace {

bool holds_code(const ToolSpec& tool, const SchemaField& parameter) {
  if (tool.kind == Tool::Kind::note) return false;  // In a block, a weak model copies its own thought.
  const std::string& name = parameter.name;
  return name == "content" || name == "old" || name == "new" || name == "code" || name == "plan";
}

std::string fenced(const std::string& text) {
  const std::string fence = contains(text, "```") ? "````" : "```";
  return fmt::format("{0}\n{1}{2}{0}", fence, text, text.empty() || text.ends_with('\n') ? "" : "\n");
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void skip_line_ends(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
}

// Empty if the closing fence is missing.
std::optional<std::string> take_block(std::string_view& text) {
  const std::string_view opening = take_line(text);
  const std::string_view fence = opening.substr(0, opening.find_first_not_of('`'));
  std::string block;
  while (!text.empty() && fence.size() >= 3) {
    const std::string_view line = take_line(text);
    if (line == fence) return block;
    block.append(line).push_back('\n');
  }
  return std::nullopt;
}

}  // namespace

ActionLayout layout_of(const ToolSpec& tool) {
  ActionLayout layout;
  bool first = true;
  for (SchemaField& parameter : parameters_of(tool.parameters)) {
    const bool is_text = parameter.type == "string";
    if (is_text && parameter.required && holds_code(tool, parameter)) {
      layout.blocks.push_back(std::move(parameter));
    } else if (is_text && first) {
      layout.head = std::move(parameter);
    } else {
      layout.lines.push_back(std::move(parameter));
    }
    first = false;
  }
  return layout;
}

std::string write_action(const ToolCall& call, const std::vector<ToolSpec>& tools) {
  const ToolSpec* tool = find_tool(call.name, tools);
  if (tool == nullptr) return call.name;
  const ActionLayout layout = layout_of(*tool);
  std::string text = tool->name;
  if (layout.head && call.arguments.contains(layout.head->name))
    text += " " + text_or_json(call.arguments[layout.head->name]);
  for (const SchemaField& line : layout.lines) {
    if (call.arguments.contains(line.name))
      text += fmt::format("\n{}: {}", line.name, text_or_json(call.arguments[line.name]));
  }
  for (const SchemaField& block : layout.blocks) {
    if (layout.blocks.size() > 1) text += fmt::format("\n{}:", block.name);
    text += "\n" + fenced(text_at(call.arguments, block.name));
  }
  return text;
}

ToolCall read_action(std::string_view text, const std::vector<ToolSpec>& tools) {
  const std::string_view heading = take_line(text);
  ToolCall call{.id = new_call_id(), .name = std::string(heading.substr(0, heading.find(' ')))};
  const ToolSpec* tool = find_tool(call.name, tools);
  if (tool == nullptr) return call;
  const ActionLayout layout = layout_of(*tool);
  std::string_view head = trim(heading.substr(call.name.size()));
  if (head.size() > 2 && head.starts_with('`') && head.find('`', 1) == head.size() - 1)
    head = head.substr(1, head.size() - 2);
  if (layout.head && !head.empty()) call.arguments[layout.head->name] = head;
  for (const SchemaField& line : layout.lines) {
    if (!consume(text, line.name + ": ")) continue;
    const std::string_view value = trim(take_line(text));
    call.arguments[line.name] = line.type == "string" ? Json(value) : parse_json(value).value_or(Json(value));
  }
  std::vector<std::string> blocks;
  for (const SchemaField& block : layout.blocks) {
    skip_line_ends(text);
    consume(text, block.name + ":");
    skip_line_ends(text);
    const std::optional<std::string> code = take_block(text);
    if (!code) return {call.id, call.name, Json::object(), ToolCall::Fault::cut_off};
    blocks.push_back(*code);
  }
  skip_line_ends(text);
  if (layout.head &&
      consume(text, layout.head->name + ": "))  // It comes last in an edit that is held to quote.
    call.arguments[layout.head->name] = take_line(text);
  // A block always ends its line. Between a text and its replacement that says nothing, and would only keep
  // a part of a line from matching.
  const bool are_parts = blocks.size() > 1 && std::ranges::none_of(blocks, &std::string::empty);
  for (std::size_t at = 0; at < blocks.size(); ++at) {
    if (are_parts) blocks[at].pop_back();
    call.arguments[layout.blocks[at].name] = blocks[at];
  }
  return call;
}

}  // namespace automata
