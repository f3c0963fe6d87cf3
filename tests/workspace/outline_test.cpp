#include "workspace/outline.hpp"

#include <gmock/gmock.h>

namespace automata {
namespace {

// With a dot before each nested one.
std::string outline_of(std::string_view text) {
  std::string names;
  for (const Definition& found : definitions_in(text)) names += (found.is_nested ? " ." : " ") + found.name;
  return names;
}

TEST(Outline, ListsDefinitionsInAnyCommonLanguage) {
  EXPECT_EQ(outline_of("RATE = 2\nx = 1\nclass A:\n    async def run(self):\n        def inner(): pass\n"),
            " RATE A .run");
  EXPECT_EQ(outline_of("const fs = require('fs');\nexport const f = () => 1;\nexport default function g() {\n"
                       "  if (a) {\n  const local = 1;\n}\nmodule.exports = { f };\n"),
            " f g module.exports");
  EXPECT_EQ(outline_of("type T struct {\n}\nfunc (t *T) Add(a int) int {\n"), " T Add");
  EXPECT_EQ(outline_of("pub struct S;\npub(crate) async fn go() {\n"), " S go");
  EXPECT_EQ(outline_of("static int count(char* s) {\n  while (x) {\n  } else if (y) {\n"), " count");
}

TEST(Outline, ReadsWindowsFilesAndPassesOverMinifiedOnes) {
  EXPECT_EQ(outline_of("\xEF\xBB\xBF"
                       "def a():\r\n  pass\r\nint b() {\r\n"),
            " a b");
  EXPECT_EQ(outline_of("function a(){" + std::string(1000, 'x')), "");
  EXPECT_EQ(outline_of(""), "");
  EXPECT_EQ(outline_of("func (\n(\n=\n"), "");
}

TEST(Outline, FindsImportedFiles) {
  EXPECT_THAT(imported_names("from shop.price_list import x\nconst a = require('./my-lib');\nprint(other)"),
              testing::AllOf(testing::IsSupersetOf({"price_list", "my-lib"}),
                             testing::Not(testing::Contains("other"))));
}

TEST(Outline, AMentionIsAWholeName) {
  EXPECT_TRUE(mentions("add", "add"));
  EXPECT_TRUE(mentions("padding calc.add(1)", "add"));
  EXPECT_FALSE(mentions("padding add_all", "add"));
  EXPECT_FALSE(mentions("a", ""));
}

TEST(Outline, KnowsTestFilesByTheRunnersConventions) {
  for (const char* path :
       {"test_a.py", "a_test.go", "src/a.test.ts", "a.spec.js", "tests/data.json", "ATest.java"})
    EXPECT_TRUE(is_test_file(path)) << path;
  for (const char* path : {"", "contest.py", "latest.js", "test_results.csv", "src/testing.py"})
    EXPECT_FALSE(is_test_file(path)) << path;
}

}  // namespace
}  // namespace automata
