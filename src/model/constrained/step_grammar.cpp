#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.hpp"
#include "model/constrained/step_text.hpp"

namespace automata {
namespace {

constexpr std::string_view kSharedRules = R"(
thought ::= ([^D\n] | "D" [^o\n] | "Do" [^n\n] | "Don" [^e\n]) [^\n]{0,160}
answer ::= [^ \n] [^\x00]*
line ::= [^ \n] [^\n]*
path ::= [^ \n`"'/~] [^\n`"]{0,120}
block ::= "```" language "\n" code-line* "```" | "````" language "\n" long-code-line* "````"
after-block ::= "\n"{0,2}
language ::= [a-zA-Z0-9+#]*
code-line ::= "`"? "`"? ([^`\n] [^\n]*)? "\n"
long-code-line ::= "`"? "`"? "`"? ([^`\n] [^\n]*)? "\n"
inner-line ::= ([ \t] [^\n]*)? "\n"
integer ::= "-"? [0-9]{1,15}
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
array ::= "[" (value ("," " "? value)*)? "]"
object ::= "{" (member ("," " "? member)*)? "}"
member ::= string ":" " "? value
value ::= string | number | boolean | array | object | "null"
gap ::= (" " | "\n"{1,2} [ \t]{0,40})?
json-object ::= "{" gap (json-member ("," gap json-member)* gap)? "}"
json-member ::= string ":" gap json-value
json-array ::= "[" gap (json-value ("," gap json-value)* gap)? "]"
json-value ::= string | number ([eE] [-+]? [0-9]{1,3})? | boolean | json-array | json-object | "null"
)";

// JSON's escapes are GBNF's too.
std::string literal(std::string_view text) { return dump(text); }

std::string any_literal(const std::vector<std::string>& texts) {
  std::vector<std::string> literals;
  std::ranges::transform(texts, std::back_inserter(literals), literal);
  return fmt::format("({})", fmt::join(literals, " | "));
}

// One that ends in a space is only the beginning.
std::string given_text(const std::string& text) {
  return text.ends_with(' ') ? literal(text) + R"( [^\n]{1,200})" : literal(text);
}

std::string any_given(const std::vector<std::string>& texts) {
  std::vector<std::string> choices;
  std::ranges::transform(texts, std::back_inserter(choices), given_text);
  return fmt::format("({})", fmt::join(choices, " | "));
}

std::string value_rule(const SchemaField& parameter) {
  std::vector<std::string> choices;
  for (const Json& choice : member(parameter.schema, "enum")) choices.push_back(text_or_json(choice));
  if (!choices.empty()) return any_literal(choices);
  if (parameter.type == "string") return parameter.name == "path" ? "path" : "line";
  for (const char* type : {"integer", "number", "boolean", "array", "object"}) {
    if (parameter.type == type) return type;
  }
  return "value";
}

std::string content_rule(const std::string& path, const StepGuide& guide) {
  const auto shape = guide.shapes.find(path);
  if (shape == guide.shapes.end()) return "block";
  if (shape->second.is_json) return R"("```json\n" (json-object | json-array) "\n```")";
  if (shape->second.line_starts.empty()) return "block";
  std::string rule = R"("```" language "\n")";
  for (const std::string& start : shape->second.line_starts) {
    // Bounded while a line is owed, since a model that would rather stop writes on until it meets that.
    const char* free_lines =
        &start == &shape->second.line_starts.back() ? " code-line*" : " code-line{0,120}";
    rule += start.empty() ? free_lines : fmt::format(R"( {} [^\n]* "\n" inner-line*)", literal(start));
  }
  return rule + R"( "```")";
}

std::string shaped_write_rule(const std::string& tool, const StepGuide& guide) {
  std::vector<std::string> choices;
  for (const std::string& path : guide.subjects.at(tool))
    choices.push_back(literal(path + "\n") + " " + content_rule(path, guide));
  return fmt::format(R"({} (" " ({})) after-block)", literal(tool), fmt::join(choices, " | "));
}

// Empty when the tool has nothing to work on. Line ends may follow its last block, since many vocabularies
// have one token for a fence's last backtick and those: a model that is denied it cannot close the block.
std::string action_rule(const ToolSpec& tool, const StepGuide& guide) {
  const ActionLayout layout = layout_of(tool);
  const bool writes_whole_file = tool.kind == Tool::Kind::write && layout.blocks.size() == 1;
  if (writes_whole_file && !guide.shapes.empty() && guide.subjects.contains(tool.name))
    return shaped_write_rule(tool.name, guide);
  std::string rule = literal(tool.name);
  if (layout.head) {
    const auto subjects = guide.subjects.find(tool.name);
    const bool held = subjects != guide.subjects.end();
    if (held && subjects->second.empty()) return "";
    rule += fmt::format(R"( (" " {}){})", held ? any_given(subjects->second) : value_rule(*layout.head),
                        layout.head->required ? "" : "?");
  }
  for (const SchemaField& line : layout.lines) {
    if (!line.required && std::ranges::count(guide.barred_arguments, line.name) > 0) continue;
    rule += fmt::format(" ({} {}){}", literal("\n" + line.name + ": "), value_rule(line),
                        line.required ? "" : "?");
  }
  for (const SchemaField& block : layout.blocks) {
    rule += fmt::format(" {} block", literal(layout.blocks.size() > 1 ? "\n" + block.name + ":\n" : "\n"));
  }
  return layout.blocks.empty() ? rule : rule + " after-block";
}

}  // namespace

std::string step_grammar(const Request& request) {
  const std::string& opening = request.guide.answer_opening;
  const std::string answer =
      literal(kAnswerLabel) + (opening.empty() ? " answer" : " " + literal(opening) + R"( ("\n" [^\x00]*)?)");
  if (!request.allow_calls) return fmt::format("root ::= {}{}", answer, kSharedRules);
  std::vector<std::string> choices = {answer};
  for (const ToolSpec& tool : request.tools) {
    const std::string rule = action_rule(tool, request.guide);
    if (rule.empty() || std::ranges::count(request.guide.barred_tools, tool.name) > 0) continue;
    choices.push_back(literal(kActionLabel) + " " + rule);
  }
  // A weak model will think "Done." and then act again, so that thought leads only to the answer.
  return fmt::format(R"(root ::= {} ({}{} "\n" ({})){})", literal(kThoughtLabel),
                     request.guide.thought.empty() ? R"("Done.\n" )" + answer + " | " : "",
                     request.guide.thought.empty() ? "thought" : given_text(request.guide.thought),
                     fmt::join(choices, " | "), kSharedRules);
}

}  // namespace automata
