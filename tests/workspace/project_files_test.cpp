#include "workspace/project_files.hpp"

#include <gmock/gmock.h>

#include "base/unicode.hpp"
#include "support/scratch_project.hpp"

namespace automata {
namespace {

std::string named_in(std::string_view text, const std::vector<std::string>& paths) {
  std::string list;
  for (const auto& [path, line] : files_named_in(text, paths))
    list += " " + path + (line > 0 ? ":" + std::to_string(line) : "");
  return list;
}

TEST(ProjectFiles, AreNamedAsWholeWordsInTheOrderOfTheText) {
  const std::vector<std::string> paths = {"a.py", "test_a.py", "src/b.js"};
  EXPECT_EQ(named_in("See b.js, and then a.py.", paths), " src/b.js a.py");
  EXPECT_EQ(named_in("test_a.py", paths), " test_a.py");
  EXPECT_EQ(named_in("a.pyc, a.py.bak, b.json", paths), "");
  EXPECT_EQ(named_in("a.pyを直して", paths), " a.py");
}

TEST(ProjectFiles, ComeWithTheLastLineThatATraceGives) {
  EXPECT_EQ(named_in("File \"/p/a.py\", line 3\nFile \"/p/a.py\", line 40", {"a.py"}), " a.py:40");
  EXPECT_EQ(named_in("at f (/p/src/b.js:12:5)", {"src/b.js"}), " src/b.js:12");
  EXPECT_EQ(named_in("a.py:-3", {"a.py"}), " a.py");
}

TEST(ProjectFiles, ACommonNameNeedsItsPath) {
  const std::vector<std::string> paths = {"a/index.js", "b/index.js", "c/index.js"};
  EXPECT_EQ(named_in("index.js", paths), "");
  EXPECT_EQ(named_in("b/index.js", paths), " b/index.js");
}

TEST(ProjectFiles, AreNamedInEitherUnicodeForm) {
  const std::string name = "データ.csv";
  EXPECT_EQ(named_in(name, {decompose(name)}), " " + decompose(name));
  EXPECT_EQ(named_in(decompose(name), {name}), " " + name);
}

TEST(ProjectFiles, AreListedWithoutHiddenFilesAndBuildOutput) {
  const ScratchProject project(
      {{".env", ""}, {"src/a.rs", ""}, {"target/CACHEDIR.TAG", ""}, {"target/a.d", ""}});
  EXPECT_THAT(project.paths(), testing::ElementsAre("src/a.rs"));
}

TEST(ProjectFiles, OnlyTextOfTheProjectsOwnIsRead) {
  const ScratchProject project(
      {{"a.txt", "text"}, {"empty", ""}, {"sjis", "\x93\xfa\x96\x7b"}, {"d/b", "b"}});
  fs::create_symlink("a.txt", project.home.project() / "link");
  EXPECT_EQ(read_project_file(project.workspace, "a.txt"), "text");
  EXPECT_EQ(read_project_file(project.workspace, "empty"), "");
  EXPECT_EQ(read_project_file(project.workspace, "a.txt", 3), std::nullopt);
  for (const char* path : {"sjis", "d", "link", "missing", "../outside"})
    EXPECT_EQ(read_project_file(project.workspace, path), std::nullopt) << path;
}

}  // namespace
}  // namespace automata
