#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.hpp"
#include "model/step_text.hpp"

namespace automata {
namespace {

constexpr std::string_view kSharedRules = R"(
thought ::= [^\n]{1,160}
answer ::= [^ \n] [^\x00]*
line ::= [^ \n] [^\n]*
path ::= [^ \n`"'] [^\n`"]{0,120}
block ::= "```" language "\n" code-line* "```" | "````" language "\n" long-code-line* "````"
language ::= [a-zA-Z0-9+#]*
code-line ::= "`"? "`"? ([^`\n] [^\n]*)? "\n"
long-code-line ::= "`"? "`"? "`"? ([^`\n] [^\n]*)? "\n"
integer ::= "-"? [0-9]{1,15}
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
array ::= "[" (value ("," " "? value)*)? "]"
object ::= "{" (member ("," " "? member)*)? "}"
member ::= string ":" " "? value
value ::= string | number | boolean | array | object | "null"
)";

// JSON's escapes are GBNF's too.
std::string literal(std::string_view text) { return dump(text); }

std::string any_literal(const std::vector<std::string>& texts) {
  std::vector<std::string> literals;
  std::ranges::transform(texts, std::back_inserter(literals), literal);
  return fmt::format("({})", fmt::join(literals, " | "));
}

std::string value_rule(const Parameter& parameter) {
  std::vector<std::string> choices;
  for (const Json& choice : member(parameter.schema, "enum")) {
    choices.push_back(choice.is_string() ? choice.get<std::string>() : dump(choice));
  }
  if (!choices.empty()) return any_literal(choices);
  if (parameter.type == "string") return parameter.name == "path" ? "path" : "line";
  for (const char* type : {"integer", "number", "boolean", "array", "object"}) {
    if (parameter.type == type) return type;
  }
  return "value";
}

// Empty when the tool has nothing to work on.
std::string action_rule(const ToolSpec& tool, const StepGuide& guide) {
  const ActionLayout layout = layout_of(tool);
  std::string rule = literal(tool.name);
  if (layout.head) {
    const bool needs_file = guide.files && (tool.name == "read_file" || tool.name == "edit_file");
    if (needs_file && guide.files->empty()) return "";
    rule += fmt::format(R"( (" " {}){})", needs_file ? any_literal(*guide.files) : value_rule(*layout.head),
                        layout.head->required ? "" : "?");
  }
  for (const Parameter& line : layout.lines) {
    rule += fmt::format(" ({} {}){}", literal("\n" + line.name + ": "), value_rule(line),
                        line.required ? "" : "?");
  }
  for (const Parameter& block : layout.blocks) {
    rule += fmt::format(" {} block", literal(layout.blocks.size() > 1 ? "\n" + block.name + ":\n" : "\n"));
  }
  return rule;
}

}  // namespace

std::string step_grammar(const Request& request) {
  const std::string answer = literal(kAnswerLabel) + " answer";
  if (!request.allow_calls) return fmt::format("root ::= {}{}", answer, kSharedRules);
  std::vector<std::string> choices;
  for (const ToolSpec& tool : request.tools) {
    const std::string rule = action_rule(tool, request.guide);
    if (rule.empty() || std::ranges::count(request.guide.barred_tools, tool.name) > 0) continue;
    choices.push_back(literal(kActionLabel) + " " + rule);
  }
  choices.push_back(answer);
  return fmt::format("root ::= {} thought \"\\n\" (\n  {}){}", literal(kThoughtLabel),
                     fmt::join(choices, " |\n  "), kSharedRules);
}

}  // namespace automata
