// What has a copy, and what the copies may cost.
#include "base/crypto.hpp"
#include "undo/budget.hpp"
#include "undo/build_output.hpp"
#include "undo/journal_fixture.hpp"

namespace automata {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class UndoCoverage : public JournalFixture {
 protected:
  static std::string fill(const std::string& path, int kib) {
    return fmt::format("head -c {} /dev/urandom >{};", kib * 1024, path);
  }
  std::int64_t stored() { return CopyStore(store).size(); }

  bool has_reflinks() {
    shell("touch ../probe");
    return CopyStore(store).add_reflink(sha256(""), open_for_reading(home.project() / "../probe"), 0);
  }
};

TEST_F(UndoCoverage, LargeFilesComeBackIgnoredOrNot) {
  make_repository();
  shell("echo dev.sqlite >.gitignore;" + fill("data.csv", 20 << 10) + "truncate -s 70M dev.sqlite");
  const std::string sums = shell("cksum data.csv dev.sqlite");
  turn("echo more >>dev.sqlite");
  turn("git clean -fdxq");
  for (const int number : {2, 1}) journal.undo(number);
  EXPECT_EQ(shell("cksum data.csv dev.sqlite"), sums);
  journal.redo(1);
  EXPECT_EQ(shell("tail -c 5 dev.sqlite"), "more\n");
}

TEST_F(UndoCoverage, BuildOutputIsWhatGitIgnoresAndAToolMarks) {
  make_repository();
  shell(
      "mkdir -p target vendor/node_modules notes .venv tracked; printf 'target\\nnotes\\ntracked\\n' "
      ">.gitignore;"
      "touch target/CACHEDIR.TAG tracked/CACHEDIR.TAG .venv/pyvenv.cfg; echo '*' >.venv/.gitignore;"
      "git add -f tracked; mkdir .venv/lib; touch vendor/node_modules/x notes/x;" +
      fill("target/x", 900) + fill(".venv/lib/x", 900));
  turn("rm -r target vendor notes .venv tracked");
  EXPECT_LT(stored(), 200'000);
  EXPECT_THAT(journal.undo(1).build_output, ElementsAre(".venv", "target"));
  EXPECT_EQ(shell("ls vendor/node_modules/x notes/x tracked/*"),
            "notes/x\ntracked/CACHEDIR.TAG\nvendor/node_modules/x\n");
}

TEST_F(UndoCoverage, ACommandCannotMakeADirectoryBuildOutputAndEmptyIt) {
  make_repository();
  shell("mkdir notes; echo mine >notes/x");
  turn("echo notes >.gitignore; touch notes/CACHEDIR.TAG; rm notes/x");
  journal.undo(1);
  EXPECT_EQ(shell("cat notes/x"), "mine\n");
}

TEST_F(UndoCoverage, FilesStayCoveredWhenTheirDirectoryIsMarked) {
  make_repository();
  shell("mkdir notes; echo mine >notes/x; echo notes >.gitignore; echo edited >lib/1");
  turn("touch notes/CACHEDIR.TAG");
  turn("rm notes/x");
  journal.undo(2);
  EXPECT_EQ(shell("cat notes/x"), "mine\n");
}

TEST_F(UndoCoverage, ADirectoryThatIgnoresItselfIsNoOutputIfItHoldsOwnFiles) {
  make_repository();
  shell(
      "mkdir -p app/lib; echo mine >app/main.py; echo edited >lib/1; echo '*' | tee {app,lib}/.gitignore;"
      "touch app/pyvenv.cfg {app,lib}/CACHEDIR.TAG;" +
      fill("app/lib/package", 900));
  turn("rm app/main.py; git checkout -q .");
  EXPECT_LT(stored(), 200'000);
  journal.undo(1);
  EXPECT_EQ(shell("cat app/main.py lib/1"), "mine\nedited\n");
}

TEST_F(UndoCoverage, WhatCannotBePutInPlaceIsSetAside) {
  shell("echo one >tool; echo two >other");
  turn("rm tool other; mkdir -p other tool/__pycache__; touch tool/__pycache__/m.pyc");
  shell("touch other/mine");
  const UndoReport report = journal.undo(1);
  EXPECT_THAT(report.kept, ElementsAre("other"));
  EXPECT_EQ(shell("cat tool " + (report.set_aside / "other").string()), "one\ntwo\n");
}

TEST_F(UndoCoverage, BuildOutputMovesBackWithItsDirectory) {
  make_repository();
  shell(
      "mkdir -p app/node_modules/dep; touch app/main.js app/node_modules/dep/x; echo /app/node_modules "
      ">.gitignore");
  const Snapshot before = snapshot();
  turn("mv app web");
  const Snapshot after = snapshot();
  call("true");
  EXPECT_THAT(journal.undo(1).build_output, IsEmpty());
  EXPECT_EQ(snapshot(), before);
  journal.redo(1);
  EXPECT_EQ(snapshot(), after);
}

TEST_F(UndoCoverage, SourcesAreCoveredWhateverElseFillsTheBudget) {
  settings.undo_budget_mb = 2;
  make_repository();
  shell("echo data >.gitignore; mkdir data; for n in $(seq 150); do " + fill("data/$n", 10) + " done;" +
        fill("old.rs", 68));
  turn("true");
  shell(fill("new.rs", 68));
  const std::string sums = shell("cksum *.rs");
  turn("rm *.rs");
  EXPECT_THAT(unsaved, testing::AllOf(testing::Not(IsEmpty()), testing::Each(testing::StartsWith("data"))));
  journal.undo(2);
  EXPECT_EQ(shell("cksum *.rs"), sums);
}

TEST_F(UndoCoverage, AFileWithNoCopyIsNamedAndCanStillBeMovedBack) {
  if (has_reflinks()) GTEST_SKIP() << "This disk has reflinks, so every file has a copy.";
  settings.undo_budget_mb = 2;
  settings.undo_exclude = {"*.log"};
  shell(fill("big", 3000) + fill("big.log", 3000));
  turn("mkdir d; mv big d/moved");
  EXPECT_THAT(unsaved, ElementsAre("big"));
  journal.undo(1);
  EXPECT_EQ(shell("ls"), "big\nbig.log\n");

  journal.unsaved().ask_to_unlock({"big"}, {});
  turn("gzip big");
  EXPECT_THAT(unsaved, IsEmpty());
  EXPECT_THAT(journal.undo(2).not_saved, ElementsAre("big", "big.gz"));
  EXPECT_EQ(shell("ls"), "big.gz\nbig.log\n");
}

TEST_F(UndoCoverage, AReflinkCoversAFileBeyondTheBudget) {
  if (!has_reflinks()) GTEST_SKIP() << "This disk has no reflinks. Point TMPDIR at XFS, Btrfs or APFS.";
  settings.undo_budget_mb = 2;
  shell(fill("big", 3000));
  const std::string sum = shell("cksum big");
  turn("echo x >big");
  EXPECT_THAT(unsaved, IsEmpty());
  journal.undo(1);
  EXPECT_EQ(shell("cksum big"), sum);
}

TEST_F(UndoCoverage, TheOldestTurnsGoOnceTheBudgetIsFull) {
  settings.undo_budget_mb = 2;
  for (int count = 0; count < 10; ++count) {
    turn(fill("a", 500));
    call(fill("a", 500));
    ASSERT_LE(stored(), undo_budget(settings));
  }
  EXPECT_THAT(journal.undo(10).reverted, ElementsAre(FileChange{"a"}));
  const std::string sum = shell("cksum a");
  EXPECT_TRUE(journal.undo(1).too_old);
  EXPECT_EQ(shell("cksum a"), sum);
}

TEST_F(UndoCoverage, WhatTheUserSavedBetweenTwoCallsComesBack) {
  turn("echo model >a");
  shell("echo mine >>a");
  call("rm a");
  journal.undo(1);
  EXPECT_EQ(shell("cat a"), "model\nmine\n");
}

TEST_F(UndoCoverage, AnotherAgentInTheDirectoryDoesNotHideACallsChanges) {
  shell("echo mine >a");
  Journal::Call ours = journal.before_call(std::nullopt, 1);
  shell("rm a");
  Database other_store = open_store();
  Journal other(other_store, workspace);
  other.after_call(other.before_call(std::nullopt, 2));
  journal.after_call(std::move(ours));
  journal.undo(1);
  EXPECT_EQ(shell("cat a"), "mine\n");
}

TEST_F(UndoCoverage, ASubmoduleCanBeRemovedWhateverItsPath) {
  shell("mkdir -p {lib,vendor}/dep; echo 'gitdir: ../../.git/modules/dep' | tee {lib,vendor}/dep/.git");
  turn("rm -r {lib,vendor}/dep");
  EXPECT_EQ(shell("find lib vendor"), "lib\nvendor\n");
  journal.undo(1);
  EXPECT_EQ(shell("ls {lib,vendor}/dep/.git"), "lib/dep/.git\nvendor/dep/.git\n");
}

TEST(ToolMarks, NeedMoreThanAnOrdinaryName) {
  EXPECT_EQ(tool_mark("target", {}, {}), ToolMark::none);
  EXPECT_EQ(tool_mark("target", {}, {"pom.xml"}), ToolMark::weak);
  EXPECT_EQ(tool_mark("venv", {"notes.txt"}, {}), ToolMark::none);
  EXPECT_EQ(tool_mark("out", {"CMakeCache.txt"}, {}), ToolMark::weak);
  EXPECT_EQ(tool_mark("out", {"CMakeCache.txt", "CMakeLists.txt"}, {}), ToolMark::none);
  EXPECT_EQ(tool_mark("cache", {".git", "CACHEDIR.TAG"}, {}), ToolMark::none);
}

}  // namespace
}  // namespace automata
