#include "aids/aids.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/process/sandbox.hpp"

namespace automata {
namespace {

// Empty if it parses, or cannot be checked. Python only parses the text, so it needs no sandbox.
std::string syntax_error(const Workspace& workspace, const Fd& file, bool is_json) {
  constexpr auto kParser = R"(
import sys
text = open(3, encoding="utf-8-sig").read()
try:
    __import__("json").loads(text) if sys.argv[1] == "json" else compile(text, "", "exec", 1024)
except (SyntaxError, ValueError) as error:
    sys.exit(print(f"line {error.lineno}: {error.msg}") or 3)
)";
  const auto python = find_program_outside("python3", workspace.writable_directories());
  if (!python || !file) return "";
  std::string printed;
  const OpenDirectory elsewhere("/");  // A version manager would read the project's own files.
  const Launch launch{
      .argv = {*python, "-I", "-S", "-W", "ignore", "-c", kParser, is_json ? "json" : "python"},
      .directory = elsewhere.descriptor(),
      .handed_over = {file.get()}};
  const RunResult run = run_process(launch, {Seconds(5)}, [&](std::string_view piece) {
    printed += piece;
    return true;
  });
  return run.status == 3 ? escape_invalid_utf8(utf8_head(first_line(printed), 200)) : "";
}

class SyntaxCheck : public TurnHook {
 public:
  void after_step(const Turn& turn, const Reply& /*reply*/) override {
    std::string note;
    for (const entry::Result& result : turn.last_results()) {
      const bool is_json = result.subject.ends_with(".json");
      if (!result.wrote_a_file() || !(is_json || result.subject.ends_with(".py"))) continue;
      const Location place = turn.workspace.locate(result.subject, Workspace::Intent::read);
      const std::string error = syntax_error(turn.workspace, place.directory.open_file(place.name), is_json);
      if (!error.empty())
        note = prompt("check.syntax", fmt::arg("path", place.path), fmt::arg("error", error));
    }
    if (!note.empty()) turn.conversation.append(entry::Note{note});
  }
};

}  // namespace

std::unique_ptr<Extension> syntax_check() {
  return hook_extension<SyntaxCheck>(
      [](const Turn& turn) { return aids_file_work(turn, Aid::syntax_check); });
}

}  // namespace automata
