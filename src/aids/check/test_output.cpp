#include "aids/check/test_output.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

using Marks = std::initializer_list<std::string_view>;

bool begins_with_any(std::string_view line, Marks marks) {
  return std::ranges::any_of(marks, [&](std::string_view mark) { return line.starts_with(mark); });
}

bool holds_any(std::string_view line, Marks marks) {
  return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(line, mark); });
}

// As pytest, unittest, TAP, node, Jest, Go, cargo and GoogleTest write it.
std::string_view failed_test_in(std::string_view line) {
  if (line.starts_with("test ") && line.ends_with(" ... FAILED")) return line;
  if (holds_any(line, {" # TODO", ", listed below:"})) return "";
  if (consume(line, "not ok "))
    return line.substr(std::min(line.find_first_not_of("0123456789 -"), line.size()));
  for (const std::string_view mark :
       {"FAILED ", "ERROR ", "FAIL: ", "ERROR: ", "✖ ", "● ", "× ", "--- FAIL: ", "[  FAILED  ] "}) {
    // pytest pads the level of a line that was logged.
    if (!consume(line, mark) || begins_with_any(line, {"(", " ", "failing tests"})) continue;
    line = line.substr(0, line.find(" - "));
    const bool ends_in_time =
        line.size() > 2 && line.ends_with("s)") && contains("0123456789m ", line.substr(line.size() - 3, 1));
    return ends_in_time ? trim_end(line.substr(0, line.rfind('('))) : line;
  }
  return "";
}

bool reports_error(std::string_view line) {
  return holds_any(ascii_lower(line), {"error", "fail", "panic", "exception", "not ok", "assert"});
}

bool is_library_frame(std::string_view line) {
  return holds_any(line,
                   {"node:internal", "node:async_hooks", "node:test", "/node_modules/", "/site-packages/",
                    "/lib/python3", "<frozen ", "at /rustc/", ": core::", "__rustc::"});
}

bool is_noise(std::string_view line) {
  return line.find_first_not_of("=-_^~.* ") == std::string_view::npos || line.ends_with(" ... ok") ||
         line.ends_with("%]") || contains(line, " PASSED") || is_library_frame(line) ||
         begins_with_any(
             line,
             {"ok ",          "✔ ",          "✓ ",          "PASS ",      "=== RUN",       "--- PASS",
              "[ RUN ",       "[       OK ", "TAP version", "# Subtest:", "1..",           "duration_ms:",
              "failureType:", "location:",   "operator:",   "stack:",     "code: '",       "type: '",
              "# suites",     "# cancelled", "# skipped",   "# todo",     "# duration_ms", "Compiling ",
              "Downloading "});
}

// "======= FAILURES =======" says no more than its word.
std::string_view without_rules(std::string_view line) {
  if (!begins_with_any(line, {"===", "___", "---", "!!!"})) return line;
  const std::size_t start = line.find_first_not_of("=_-! ");
  return start == std::string_view::npos ? ""
                                         : line.substr(start, line.find_last_not_of("=_-! ") + 1 - start);
}

// As sh, bash and make say it. One that is given by its path is the project's own.
std::string_view missing_program(std::string_view line) {
  const bool is_from_make = begins_with_any(line, {"make: ", "make[", "gmake: "});
  if (!is_from_make && !line.substr(0, line.find(':')).ends_with("sh")) return "";
  for (const std::string_view end : {": not found", ": command not found", ": No such file or directory"}) {
    if (!line.ends_with(end) || (!is_from_make && contains(end, "file"))) continue;
    line.remove_suffix(end.size());
    line.remove_prefix(line.rfind(' ') + 1);
    return contains(line, "/") ? "" : line;
  }
  return "";
}

}  // namespace

bool Failures::are_among(const Failures& others) const {
  // A crash that prints nothing is no part of what failed before.
  return items.empty() == others.items.empty() && std::ranges::includes(others.items, items);
}

bool Failures::are_fewer_than(const Failures& others) const {
  return are_tests != others.are_tests ? are_tests : items.size() < others.items.size();
}

Failures failures_in(std::string_view output) {
  Failures tests{.are_tests = true};
  Failures errors;
  for (std::string_view line : split(output, '\n')) {
    line = trim(line);
    const std::string_view test = failed_test_in(line);
    if (!test.empty()) tests.items.emplace(test);
    std::string plain(line);
    std::erase_if(plain, [](char byte) { return byte >= '0' && byte <= '9'; });
    if (reports_error(line)) errors.items.insert(std::move(plain));
  }
  // These runners report a file that they cannot load as one failed test.
  const bool has_run =
      !holds_any(output, {"during collection", "_FailedTest", "SyntaxError", "  exitCode: "});
  return tests.items.empty() || !has_run ? errors : tests;
}

std::string essence_of(std::string_view output, const std::string& root, std::size_t max_bytes) {
  constexpr std::size_t kLongestLine = 240;
  const std::string text = replace_all(replace_all(output, "file://" + root + "/", ""), root + "/", "");
  std::vector<std::string_view> lines;
  bool follows_frame = false;
  for (const std::string_view line : split(text, '\n')) {
    const bool is_its_source =
        std::exchange(follows_frame, line.starts_with("  File ") && is_library_frame(line)) &&
        line.starts_with("    ");
    if (!is_its_source && !is_noise(trim(line)))
      lines.push_back(utf8_head(without_rules(trim_end(line)), kLongestLine));
  }
  std::string kept = join(lines, "\n");
  if (kept.size() <= max_bytes) return kept;
  constexpr std::ptrdiff_t kLinesBefore = 2;
  const auto first = std::ranges::find_if(lines, reports_error);
  if (first != lines.end()) lines.erase(lines.begin(), first - std::min(kLinesBefore, first - lines.begin()));
  kept = join(lines, "\n");
  if (kept.size() <= max_bytes) return kept;
  const std::string_view head = utf8_head(kept, max_bytes * 3 / 4);
  const std::string_view tail = utf8_tail(kept, max_bytes / 4);
  return fmt::format("{}\n...\n{}", head.substr(0, head.rfind('\n')), tail.substr(tail.find('\n') + 1));
}

std::vector<std::string_view> error_lines_in(std::string_view text) {
  std::vector<std::string_view> found;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view first_word = line.substr(0, line.find(' '));
    const std::string_view head = line.substr(0, line.find(": "));
    // Some add a code, as in "Error [ERR_REQUIRE_ESM]: ".
    const bool is_one_name =
        head.size() < first_word.size() || line.substr(first_word.size()).starts_with(" [");
    if (!first_word.empty() && head != line && is_one_name && (reports_error(head) || contains(head, ".")))
      found.push_back(trim_end(line.substr(0, line.find('/', head.size()))));
  }
  return found;
}

std::string missing_dependency(std::string_view output) {
  for (std::string_view line : split(output, '\n')) {
    if (const std::string_view program = missing_program(trim(line)); !program.empty())
      return std::string(program);
    // A program may only remark that it does without one, and a test may expect that.
    if (holds_any(ascii_lower(line), {"warning", "assert", "skip"})) continue;
    for (const std::string_view mark :
         {"No module named ", "Cannot find module ", "Cannot find package ", "no matching package named ",
          "no required module provides package ", "Could not find gem "}) {
      if (!contains(line, mark)) continue;
      std::string_view name = line.substr(line.find(mark) + mark.size());
      name.remove_prefix(std::min(name.find_first_not_of("'\"`"), name.size()));
      return std::string(name.substr(0, name.find_first_of("'\"`; \r")));
    }
  }
  return "";
}

bool lacks_its_target(std::string_view output) {
  return holds_any(output, {"no makefile found", "Missing script: ", "Could not read package.json",
                            "could not find `Cargo.toml`", "go.mod file not found", ": can't open file '"}) ||
         (contains(output, "No rule to make target") && !contains(output, "needed by"));
}

}  // namespace automata
