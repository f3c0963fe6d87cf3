#include <toml++/toml.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <set>

#include "aids/aids.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/process/process.hpp"
#include "workspace/outline.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

/// A program that only parses its input, and so needs no sandbox. It prints an error that holds `mark`.
struct Parser {
  std::string_view endings;
  std::string_view program;
  std::string_view arguments;  ///< With a "|" between them.
  std::string_view mark;
};

constexpr std::string_view kParsePython = R"(-I|-S|-W|ignore|-c|
import sys
try:
    compile(sys.stdin.buffer.read(), "", "exec", 8192)
except SyntaxError as error:
    sys.exit(f"line {error.lineno}: {error.msg}\n{error.text or ''}")
)";

// A file with two parsers is broken only if both say so.
constexpr auto kParsers = std::to_array<Parser>({
    {"py", "python3", kParsePython, "line "},
    {"js mjs", "node", "--input-type=module|--check", "SyntaxError"},
    {"js cjs", "node", "--input-type=commonjs|--check", "SyntaxError"},
    {"sh bash", "bash", "-n|-O|extglob", "line "},
    {"rb", "ruby", "--disable-gems|-c", "error"},
    {"php", "php", "-n|-l", "error"},
    {"go", "gofmt", "-e|-l", "<standard input>:"},
    {"rs", "rustfmt", "--edition|2021|--emit|stdout", "--> <stdin>"},
    {"lua", "luac", "-p|-", "stdin:"},
});

std::string error_from(const Parser& parser, std::string_view text, const Workspace& workspace) {
  constexpr std::size_t kMaxLines = 5;
  const auto program = find_program_outside(parser.program, workspace.writable_directories());
  if (!program) return "";
  const OpenDirectory elsewhere("/");  // A version manager would read the project's own files.
  Launch launch{.argv = {*program}, .directory = elsewhere.descriptor(), .input = kPipedInput};
  for (const std::string_view argument : split(parser.arguments, '|')) launch.argv.emplace_back(argument);
  std::string printed;
  Process process(std::move(launch), [&](std::string_view piece) {
    return printed.append(piece).size() < 4 * text.size() + 9999;
  });
  process.write(text);
  process.close_input();
  const RunResult run = process.wait({Seconds(5)});
  // JSX stands in .js files too.
  if (run.end != RunResult::End::exited || run.status == 0 || !contains(printed, parser.mark) ||
      contains(printed, "token '<'"))
    return "";
  std::vector<std::string_view> lines = split(printed, '\n');
  std::erase_if(lines, [](std::string_view line) {
    return trim(line).empty() || line.starts_with("    at ") || line.starts_with("Node.js ");
  });
  lines.resize(std::min(lines.size(), kMaxLines));
  for (std::string_view& line : lines) line = utf8_head(line, 200);
  return replace_all(join(lines, "\n"), "[stdin]:", "line ");
}

std::string error_in_data(std::string_view ending, const std::string& text) {
  try {
    if (is_among(ending, "json ipynb") && !trim(text).empty())
      std::ignore = Json::parse(
          text, [](int, Json::parse_event_t, Json&) { return false; }, true, /*ignore_comments=*/true);
    if (ending == "toml") std::ignore = toml::parse(text);
    if (is_among(ending, "yaml yml") && !contains(text, "{{")) YAML::LoadAll(text);
    return "";
  } catch (const toml::parse_error& error) {
    return fmt::format("line {}: {}", error.source().begin.line, error.description());
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    return std::string(utf8_head(message.substr(std::min(message.find("line "), message.size())), 300));
  }
}

// Empty if it parses, or cannot be checked.
std::string syntax_error(const Workspace& workspace, const std::string& path, const std::string& text) {
  const std::string ending = path.substr(path.rfind('.') + 1);
  std::string error = error_in_data(ending, text);
  for (const Parser& parser : kParsers) {
    if (!is_among(ending, parser.endings)) continue;
    const std::string found = error_from(parser, text, workspace);
    if (found.empty()) return "";
    if (error.empty()) error = found;
  }
  return escape_invalid_utf8(error);
}

// Line numbers move with any edit.
bool is_same_error(std::string left, std::string right) {
  for (std::string* error : {&left, &right})
    std::erase_if(*error, [](char byte) { return byte >= '0' && byte <= '9'; });
  return left == right;
}

std::string note_on(const Turn& turn, const std::string& path) {
  const std::optional<std::string> text = read_project_file(turn.workspace, path);
  if (!text) return "";
  const std::string error = syntax_error(turn.workspace, path, *text);
  // After a comment's mark, such a line even parses.
  const bool is_one_line = is_source_file(path) && !contains(trim(*text), "\n") && contains(*text, "\\n");
  if (is_one_line && (!error.empty() || text->starts_with('#') || text->starts_with("//")))
    return prompt("check.escaped_lines", fmt::arg("path", path));
  if (error.empty() && !is_source_file(path)) return "";
  const std::optional<std::string> before = turn.journal.content_before(turn.conversation.turn_id(), path);
  if (error.empty()) {
    const std::optional<BrokenUse> use =
        find_broken_use(turn.workspace, path, before.value_or(""), *text, turn.stop);
    return use ? prompt("check.still_used", fmt::arg("path", path), fmt::arg("name", use->name),
                        fmt::arg("user", use->importer))
               : "";
  }
  if (before && is_same_error(syntax_error(turn.workspace, path, *before), error)) return "";
  // A parser quotes parts of lines, in which a secret would not be known again.
  const bool has_secrets = turn.workspace.secrets().mask_file(path, *text).has_masks();
  return std::string(
      trim_end(prompt("check.syntax", fmt::arg("path", path), fmt::arg("error", has_secrets ? "" : error))));
}

bool only_defines(std::string_view text) {
  const std::vector<Definition> definitions = definitions_in(text);
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (line.empty() || contains(" \t\r#/@})", line.substr(0, 1)) || !imported_names(line).empty()) continue;
    if (std::ranges::count(definitions, at, &Definition::line) == 0 ||
        (contains(line, " = ") && !contains(line, "=>")))
      return false;
  }
  return !definitions.empty();
}

// For a script that the turn has made, and that has just been run with no output.
std::string note_on_silence(const Turn& turn, const entry::Result& result) {
  const std::vector<std::string_view> words = split(trim(result.subject), ' ');
  if (!result.details.contains("silent") || words.size() != 2 || !is_among(words[0], "python python3 node"))
    return "";
  const std::string path(words[1]);
  const FileChange made{path, FileChange::Kind::created};
  const bool is_idle = std::ranges::count(turn.journal.changes_of(turn.conversation.turn_id()), made) > 0 &&
                       only_defines(read_project_file(turn.workspace, path).value_or(""));
  return is_idle ? prompt("check.only_defines", fmt::arg("path", path)) : "";
}

class SyntaxCheck : public TurnHook {
 public:
  // In that mode the model would say that it is done, whatever it has just been told.
  void before_step(const Turn& turn, StepGuide& guide) override {
    constexpr int kMaxHeld = 3;
    if (std::exchange(has_noted_, false) && aids_constrained_mode(turn, Aid::steer_grammar) &&
        held_++ < kMaxHeld)
      guide.must_call = true;
  }

  void after_step(const Turn& turn, const Reply& /*reply*/) override {
    constexpr std::size_t kMaxFiles = 8;  // More come from a tool such as git, and not from the model's hand.
    std::set<std::string> paths;
    std::vector<std::string> notes;
    for (const entry::Result& result : turn.last_results()) {
      notes.push_back(note_on_silence(turn, result));
      if (result.changes.size() > kMaxFiles) continue;
      for (const FileChange& change : result.changes) paths.insert(change.path);
    }
    for (const std::string& path : paths) notes.push_back(note_on(turn, path));
    std::erase(notes, "");
    has_noted_ = !notes.empty();
    if (has_noted_) turn.conversation.append(entry::Note{join(notes, "\n")});
  }

 private:
  bool has_noted_ = false;
  int held_ = 0;
};

}  // namespace

std::unique_ptr<Extension> syntax_check() {
  return hook_extension<SyntaxCheck>(
      [](const Turn& turn) { return aid_is_on(turn.settings, Aid::syntax_check); });
}

}  // namespace automata
