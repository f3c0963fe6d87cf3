#include "aids/context/project_index.hpp"

#include <gmock/gmock.h>

#include "automata/error.hpp"
#include "support/scratch_project.hpp"

namespace automata {
namespace {

std::string best_file(const ScratchProject::Files& files, std::string_view query) {
  const ScratchProject project(files);
  const std::vector<IndexedFile> index = index_files(project.workspace, project.paths(), query, {});
  return by_score(index).front()->path;
}

TEST(ProjectIndex, ADefinitionRanksAboveItsUsesItsTestsAndItsManual) {
  EXPECT_EQ(best_file({{"a.py", "print(parse_date(x))\n"},
                       {"README.md", "parse_date parse_date parse_date\n"},
                       {"test_z.py", "def test_parse_date():\n  parse_date(1)\n"},
                       {"z.py", "def parse_date(text):\n  pass\n"}},
                      "parse_date is wrong"),
            "z.py");
}

TEST(ProjectIndex, ARareWordOutweighsACommonOne) {
  EXPECT_EQ(
      best_file({{"a.py", "order order order"}, {"b.py", "order"}, {"c.py", "order"}, {"d.py", "discount"}},
                "the order's discount"),
      "d.py");
}

TEST(ProjectIndex, APathCountsAndAShortWordInsideAnotherDoesNot) {
  EXPECT_EQ(best_file({{"a.py", "x"}, {"invoice.py", "x"}}, "The invoice is off"), "invoice.py");
  EXPECT_EQ(best_file({{"a.py", "page page"}, {"b.py", "ages"}}, "wrong age"), "b.py");
}

TEST(ProjectIndex, JapaneseIsFound) {
  EXPECT_EQ(best_file({{"a.py", "# 在庫を数える"}, {"b.py", "# 消費税を計算する"}}, "消費税がおかしい"),
            "b.py");
}

TEST(ProjectIndex, ALargeFileIsRankedByDefinition) {
  std::string text;
  for (int at = 0; at < 200; ++at)
    text += "def f" + std::to_string(at) + "():\n    return " + (at == 120 ? "refund" : "other") + "\n";
  const ScratchProject project(ScratchProject::Files{{"a.py", text}});
  const std::vector<IndexedFile> index = index_files(project.workspace, {"a.py"}, "refund", {});
  const Passage best = std::ranges::max(index.front().passages, {}, &Passage::score);
  EXPECT_EQ(best.name, "f120");
  EXPECT_EQ(best.first_line, 240U);
  EXPECT_EQ(best.end_line, 242U);
}

TEST(ProjectIndex, CanBeStopped) {
  const ScratchProject project(ScratchProject::Files{{"a.py", "x"}});
  const std::stop_source stop = [] {
    std::stop_source source;
    source.request_stop();
    return source;
  }();
  EXPECT_THROW(index_files(project.workspace, {"a.py"}, "x", stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace automata
