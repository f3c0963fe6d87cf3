#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/constrained/step_text.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr std::string_view kSharedRules = R"(
thought ::= ([^D\n] | "D" [^o\n] | "Do" [^n\n] | "Don" [^e\n]) [^\n]{0,160}
sentence ::= " " [^\n]{1,140} [^\n.]{0,160} "."?
answer ::= [^ \n] [^\x00]*
line ::= [^ \n] [^\n]*
code-span ::= "`" [a-zA-Z./(] [^`\n]* "`"
path ::= [^ \n`"'/~] path-rest
path-rest ::= [^\n`"]{0,120}
block ::= "```" language "\n" code-line* "```" | "````" language "\n" long-code-line* "````"
after-block ::= "\n"{0,2}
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

// One that ends in a space is only the beginning.
std::string given_text(const std::string& text) {
  return text.ends_with(' ') ? literal(trim_end(text)) + " sentence" : literal(text);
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

// The fence names the file's language. Otherwise a model that has not been shown the form may open a `json`
// one, and write a call into the file.
std::string content_rule(const std::string& path, const StepGuide& guide) {
  const std::string ending = fs::path(path).extension();
  const std::string name = ending == ".py"   ? "python"
                           : ending == ".js" ? "javascript"
                           : ending.empty()  ? ""
                                             : ending.substr(1);
  const std::string language = guide.is_held ? literal(name + "\n") : R"(language "\n")";
  const auto kept = guide.kept_lines.find(path);
  if (kept == guide.kept_lines.end())
    return fmt::format(R"(("```" {0} code-line* "```" | "````" {0} long-code-line* "````"))", language);
  std::string rule = R"("```" )" + language;
  // Bounded while a line is owed, since a model that would rather stop writes on until it meets that.
  for (const std::string& start : kept->second)
    rule += fmt::format(R"( code-line{{0,80}} {} [^\n]* "\n")", literal(start));
  return rule + R"( code-line* "```")";
}

// The rest of a path's line, which does not begin with any of these. None is empty.
std::string none_of(const std::vector<std::string_view>& beginnings) {
  std::map<std::string_view, std::vector<std::string_view>> by_start;
  for (const std::string_view text : beginnings) {
    const std::size_t size = first_code_point(text).size;
    by_start[text.substr(0, size)].push_back(text.substr(size));
  }
  std::vector<std::string> choices;
  if (!by_start.contains("\n")) choices.emplace_back(R"("\n")");
  std::string starts;
  for (const auto& [start, rests] : by_start) {
    starts += fmt::format("\\U{:08X}", static_cast<std::uint32_t>(first_code_point(start).value));
    if (std::ranges::none_of(rests, &std::string_view::empty))
      choices.push_back(literal(start) + " " + none_of(rests));
  }
  choices.push_back(fmt::format(R"([^\n`"{}] path-rest "\n")", starts));
  return fmt::format("({})", fmt::join(choices, " | "));
}

std::string whole_file_rule(const std::string& tool, const StepGuide& guide) {
  const auto subjects = guide.subjects.find(tool);
  std::vector<std::string> paths;
  std::vector<std::string> choices;
  if (subjects == guide.subjects.end()) {
    std::vector<std::string> barred = guide.barred_paths;
    barred.insert(barred.end(), {"\n", " ", "/", "~"});
    for (const auto& [path, starts] : guide.kept_lines) {
      paths.push_back(path);
      barred.push_back(path + "\n");
    }
    choices.push_back(none_of({barred.begin(), barred.end()}) + " block");
  } else {
    paths = subjects->second;
  }
  for (const std::string& path : paths)
    choices.push_back(literal(path + "\n") + " " + content_rule(path, guide));
  return choices.empty()
             ? ""
             : fmt::format(R"({} (" " ({})) after-block)", literal(tool), fmt::join(choices, " | "));
}

// Empty when the tool has nothing to work on. Line ends may follow its last block, since many vocabularies
// have one token for a fence's last backtick and those: a model that is denied it cannot close the block.
std::string action_rule(const ToolSpec& tool, const StepGuide& guide) {
  const ActionLayout layout = layout_of(tool);
  const bool writes_whole_file =
      tool.kind == Tool::Kind::write && layout.blocks.size() == 1 && layout.lines.empty();
  if (writes_whole_file &&
      (guide.subjects.contains(tool.name) || !guide.kept_lines.empty() || !guide.barred_paths.empty()))
    return whole_file_rule(tool.name, guide);
  std::string rule = literal(tool.name);
  if (layout.head) {
    const auto subjects = guide.subjects.find(tool.name);
    const bool held = subjects != guide.subjects.end();
    if (held && subjects->second.empty()) return "";
    // A model that has not been shown the form would go on in prose.
    const bool is_quoted = guide.is_held && tool.kind == Tool::Kind::execute;
    rule += fmt::format(R"( (" " {}){})",
                        held        ? any_literal(subjects->second)
                        : is_quoted ? "code-span"
                                    : value_rule(*layout.head),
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

std::string choice_grammar(const std::vector<std::string>& choices) {
  return "root ::= " + any_literal(choices);
}

std::string step_grammar(const Request& request) {
  const std::string& opening = request.guide.answer_opening;
  const std::string answer = literal(kAnswerLabel) + " " +
                             (!request.choices.empty() ? any_literal(request.choices)
                              : opening.empty()        ? "answer"
                                                       : literal(opening) + R"( [^\x00]*)");
  if (!request.allow_calls) return fmt::format("root ::= {}{}", answer, kSharedRules);
  std::vector<std::string> choices = {answer};
  for (const ToolSpec& tool : request.tools) {
    const std::string rule = action_rule(tool, request.guide);
    if (rule.empty() || std::ranges::count(request.guide.barred_tools, tool.name) > 0) continue;
    choices.push_back(literal(kActionLabel) + " " + rule);
  }
  const bool must_call = request.guide.must_call && choices.size() > 1;
  if (must_call) choices.erase(choices.begin());
  // A weak model will think "Done." and then act again, so that thought leads only to the answer.
  const bool has_way_out = must_call && !request.guide.way_out.empty();
  return fmt::format(R"(root ::= {}{} ({}{} "\n" ({})){})",
                     has_way_out ? literal(request.guide.way_out) + " | " : "", literal(kThoughtLabel),
                     request.guide.thought.empty() && !must_call ? R"("Done.\n" )" + answer + " | " : "",
                     request.guide.thought.empty() ? "thought" : given_text(request.guide.thought),
                     fmt::join(choices, " | "), kSharedRules);
}

}  // namespace automata
