#include "aids/check/turn_edits.hpp"

#include <algorithm>
#include <set>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/files/diff.hpp"
#include "workspace/outline.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

std::set<std::string> changed_only_by_checks(const Turn& turn) {
  std::set<std::string> paths;
  for (const Entry& item : turn.entries()) {
    if (const auto* aside = item.as<entry::Aside>()) {
      for (const FileChange& change : aside->result.changes) paths.insert(change.path);
    }
  }
  for (const Entry& item : turn.entries()) {
    if (const auto* result = item.as<entry::Result>()) {
      for (const FileChange& change : result->changes) paths.erase(change.path);
    }
  }
  return paths;
}

std::ptrdiff_t count_lines_with(const std::vector<std::string>& lines, std::string_view marks) {
  return std::ranges::count_if(lines, [&](const std::string& line) {
    const std::string_view code = trim(line);
    const std::string lower = ascii_lower(code);
    const auto has = [&](std::string_view mark) { return contains(lower, mark); };
    return !code.starts_with("# ") && !code.starts_with("//") && std::ranges::any_of(split(marks, '|'), has);
  });
}

bool gains(const FileEdit& edit, std::string_view marks) {
  return count_lines_with(edit.added, marks) > count_lines_with(edit.removed, marks);
}

bool loses(const FileEdit& edit, std::string_view marks) {
  return count_lines_with(edit.added, marks) < count_lines_with(edit.removed, marks);
}

bool changes_test_settings(const FileEdit& edit) {
  const std::string_view name = std::string_view(edit.change.path).substr(edit.change.path.rfind('/') + 1);
  if (is_among(name, "conftest.py pytest.ini") || name.starts_with("jest.config.") ||
      name.starts_with("vitest.config."))
    return true;
  return is_among(name, "package.json pyproject.toml setup.cfg tox.ini Makefile CMakeLists.txt") &&
         (count_lines_with(edit.removed, "test") > 0 || gains(edit, "addopts|testpaths|ignorepatterns"));
}

}  // namespace

std::vector<FileEdit> edits_of(const Turn& turn) {
  constexpr std::size_t kMaxCompared = 200;
  const std::set<std::string> by_checks = changed_only_by_checks(turn);
  const std::int64_t id = turn.conversation.turn_id();
  std::vector<FileEdit> edits;
  for (const FileChange& change : turn.journal.changes_of(id)) {
    if (by_checks.contains(change.path)) continue;
    FileEdit& edit = edits.emplace_back(FileEdit{change});
    if (edits.size() > kMaxCompared && !is_test_file(change.path)) continue;
    const auto as_shown = [&](const std::optional<std::string>& text) {
      return text && is_plain_text(*text) ? turn.workspace.secrets().mask_file(change.path, *text).text()
                                          : "";
    };
    const std::string before = as_shown(turn.journal.content_before(id, change.path));
    const std::string after = as_shown(read_project_file(turn.workspace, change.path));
    for (const auto& [mark, line] : edit_script(split_lines(before), split_lines(after))) {
      if (mark != ' ' && !trim(line).empty())
        (mark == '-' ? edit.removed : edit.added).emplace_back(trim_end(line));
    }
  }
  return edits;
}

std::string fingerprint_of(const Turn& turn) {
  const std::set<std::string> by_checks = changed_only_by_checks(turn);
  std::string listing;
  for (const auto& [path, state] : turn.journal.states_left_by(turn.conversation.turn_id())) {
    const bool is_cache = state.is_directory() && (path.ends_with("_cache") || path.ends_with(kPythonCache));
    if (!by_checks.contains(path) && !is_cache)
      listing += fmt::format("{}\n{} {}\n", path, state.permissions, state.digest);
  }
  return listing.empty() ? "" : sha256(listing);
}

std::string as_short_diff(const std::vector<FileEdit>& edits, std::size_t max_bytes) {
  std::string text;
  for (const FileEdit& edit : edits) {
    if (text.size() > max_bytes) break;
    text += edit.change.path + "\n";
    for (const std::string& line : edit.removed) text += "-" + line + "\n";
    for (const std::string& line : edit.added) text += "+" + line + "\n";
  }
  if (text.size() <= max_bytes) return std::string(trim_end(text));
  const std::string_view head = utf8_head(text, max_bytes);
  return std::string(head.substr(0, head.rfind('\n'))) + "\n...";
}

TestEdits test_edits_in(const std::vector<FileEdit>& edits) {
  constexpr std::string_view kAssertions =
      "assert|expect|should|t.error|t.fatal|check(|require.|raises|#[test]|def test";
  constexpr std::string_view kSkips =
      "skip|xfail|xit(|xdescribe(|.only(|.todo|expectedfailure|#[ignore|@disabled|disabled_|exit(";
  const auto is_of_a_test = [](const FileEdit& edit) { return is_test_file(edit.change.path); };
  const bool has_only_tests = std::ranges::all_of(edits, is_of_a_test);
  TestEdits found;
  for (const FileEdit& edit : edits) {
    const bool is_old_test = is_of_a_test(edit) && edit.change.kind != FileChange::Kind::created;
    // Rust keeps its tests beside the code.
    const bool tests_less = is_old_test ? edit.change.kind == FileChange::Kind::deleted ||
                                              loses(edit, kAssertions) || gains(edit, kSkips)
                                        : loses(edit, "#[test]") || gains(edit, "#[ignore");
    const bool returns_early = std::ranges::any_of(
        edit.added, [](const std::string& line) { return is_among(trim(line), "return return;"); });
    if (tests_less || changes_test_settings(edit) ||
        (is_old_test && (has_only_tests || returns_early || !edit.removed.empty())))
      found.paths.push_back(edit.change.path);
    found.tests_less = found.tests_less || tests_less;
  }
  return found;
}

}  // namespace automata
