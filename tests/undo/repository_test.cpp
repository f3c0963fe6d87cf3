#include "automata/error.hpp"
#include "undo/journal_fixture.hpp"

namespace automata {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class RepositoryUndoTest : public JournalFixture {
 protected:
  RepositoryUndoTest() { make_repository(); }

  void add_remote() const {
    shell("git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main");
  }

  /// "NAME RESULT" for each part.
  static std::vector<std::string> reported(const UndoReport& report) {
    std::vector<std::string> lines;
    lines.reserve(report.repository.size());
    for (const RepositoryChange& change : report.repository) {
      lines.push_back(fmt::format(
          "{} {}", change.name.empty() ? change.git_folder : change.name,
          std::array{"reverted", "changed", "pushed", "not_saved"}[static_cast<int>(change.result)]));
    }
    return lines;
  }
};

class GitCommand : public RepositoryUndoTest, public testing::WithParamInterface<const char*> {};

TEST_P(GitCommand, IsUndoneAndRedone) {
  shell(
      "echo stashed >a.txt; git stash -q; echo again >a.txt; git stash -q; git tag -am One v1; git pack-refs "
      "--all;"
      "git init -q inner; (cd inner; echo i >i; git add i; git commit -qm Inner; git config alias.x '!true');"
      "echo inner >.git/info/exclude; echo staged >lib/1; git add lib; echo unstaged >lib/1; echo new >new");
  const Snapshot before = snapshot();
  turn(GetParam());
  Snapshot after = snapshot();
  ASSERT_NE(after, before);
  const UndoReport report = journal.undo(1);
  EXPECT_EQ(snapshot(), before);
  EXPECT_THAT(reported(report), testing::Each(testing::EndsWith("reverted")));
  EXPECT_THAT(report.kept, IsEmpty());
  EXPECT_EQ(shell("git -C inner config alias.x"), "!true\n");
  journal.redo(1);
  Snapshot redone = snapshot();
  if (after.erase(".git broken") > 0) redone.erase(".git broken");  // A redo takes no object away.
  EXPECT_EQ(redone, after);
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, GitCommand,
    testing::Values(
        "rm -rf .git", "rm -rf .git *", "rm -rf .git/objects/* lib", "git reset -q --hard HEAD~1",
        "git checkout -qf other", "git commit -qam Third", "git stash drop 'stash@{1}'", "git stash clear",
        "git stash -u", "git tag -d v1; git clean -fdq", "echo junk | tee .git/HEAD .git/index",
        "git branch -D other; git reflog expire --expire=now --all; git gc -q --prune=now",
        "git commit -qam Third; git checkout -q other; echo x >a.txt; git commit -qam X; git merge main",
        "rm -rf inner", "mv inner moved", "cd inner; echo j >i; git commit -qam More",
        "git init -q fresh; cd fresh; echo f >f; git add f; git commit -qm Fresh",
        "find .git/objects -type f | xargs chmod u+w; find .git/objects lib -type f | xargs truncate -s0"));

TEST_F(RepositoryUndoTest, ABranchThatHasMovedSinceIsLeftWithItsIndex) {
  turn("echo three >a.txt; git commit -qam Third; git branch extra");
  shell("echo mine >mine; git add mine; git commit -qm Mine");
  EXPECT_THAT(reported(journal.undo(1)),
              UnorderedElementsAre("refs/heads/main changed", "refs/heads/extra reverted", "index changed"));
  EXPECT_EQ(shell("git log -2 --format=%s; git status -s; cat a.txt"), "Mine\nThird\n M a.txt\ntwo\n");
}

TEST_F(RepositoryUndoTest, ABranchThatTheUserHasCheckedOutIsNotDeleted) {
  turn("git branch extra");
  shell("git checkout -q extra");
  EXPECT_THAT(reported(journal.undo(1)), UnorderedElementsAre("refs/heads/extra changed"));
}

TEST_F(RepositoryUndoTest, NorIsOneThatAnotherWorktreeHas) {
  turn("git branch extra");
  shell("git worktree add -q ../linked extra");
  EXPECT_THAT(reported(journal.undo(1)), UnorderedElementsAre("refs/heads/extra changed"));
}

TEST_F(RepositoryUndoTest, ABranchIsNotMovedUnderTheUsersMergeOrLock) {
  turn("echo mine >b.txt; git add .; git commit -qm Third");
  shell("touch .git/index.lock");
  EXPECT_THROW(journal.undo(1), Error);
  shell("rm .git/index.lock; git merge other");
  EXPECT_THAT(reported(journal.undo(1)), Contains("refs/heads/main changed"));
}

TEST_F(RepositoryUndoTest, DroppedStashesComeBackBelowTheUsersNewOne) {
  shell("for n in 1 2; do echo $n >a.txt; git stash push -qm $n; done");
  turn("git stash clear; echo 3 >a.txt; git stash push -qm 3");
  shell("echo 4 >a.txt; git stash push -qm 4");
  journal.undo(1);
  EXPECT_EQ(shell("git stash list --format=%s; git show stash@{2}:a.txt"),
            "On main: 4\nOn main: 2\nOn main: 1\n1\n");
}

TEST_F(RepositoryUndoTest, AnIndexThatIsLeftIsSetAside) {
  shell("echo staged >a.txt; git add a.txt");
  turn("git reset -q --hard");
  shell("git commit -q --allow-empty -m Mine");
  const UndoReport report = journal.undo(1);
  EXPECT_EQ(shell("GIT_INDEX_FILE=" + (report.set_aside / ".git/index").string() + " git show :a.txt"),
            "staged\n");
}

TEST_F(RepositoryUndoTest, PackingAndAStatusAreNoChange) {
  const Snapshot before = snapshot();
  turn("echo three >a.txt; git add a.txt");
  shell("touch lib/*; git status");
  call("git commit -qm Third");
  shell("git gc -q; touch lib/*; git status");
  EXPECT_THAT(reported(journal.undo(1)), UnorderedElementsAre("refs/heads/main reverted", "index reverted"));
  EXPECT_EQ(snapshot(), before);
}

TEST_F(RepositoryUndoTest, WhatTheUserHasStagedSinceStaysStaged) {
  turn("echo three >a.txt; git commit -qam Third");
  shell("echo mine >lib/1; git add lib/1");
  journal.undo(1);
  EXPECT_EQ(shell("git log -1 --format=%s; git status -s"), "Second\nM  lib/1\n");
}

TEST_F(RepositoryUndoTest, ACommitThatWasPushedIsLeft) {
  add_remote();
  turn("git commit -q --allow-empty -m Third");
  shell("git push -q");
  turn("git checkout -qb topic; echo four >a.txt; git commit -qam Fourth; git push -q origin topic");
  EXPECT_THAT(reported(journal.undo(2)),
              UnorderedElementsAre("HEAD reverted", "index reverted", "refs/heads/topic pushed",
                                   "refs/remotes/origin/topic pushed"));
  EXPECT_THAT(reported(journal.undo(1)), UnorderedElementsAre("refs/heads/main pushed"));
  EXPECT_EQ(shell("git log -1 --format=%s; git status -s"), "Third\n");
}

TEST_F(RepositoryUndoTest, APullIsNoPush) {
  add_remote();
  shell(
      "git clone -qb main ../remote ../theirs; cd ../theirs; echo t >t; git add t; git commit -qm Theirs; "
      "git push -q");
  const Snapshot before = snapshot();
  turn("git pull -q");
  EXPECT_THAT(reported(journal.undo(1)), Contains("refs/heads/main reverted"));
  EXPECT_EQ(snapshot(), before);
}

TEST_F(RepositoryUndoTest, ObjectsThatTheUserHasPrunedComeBack) {
  const std::string prune = "git reflog expire --expire=now --all; git gc -q --prune=now";
  const Snapshot before = snapshot();
  turn("git branch -D other; git reset -q --hard HEAD~1; echo x >x; git add x; git commit -qm X");
  const Snapshot after = snapshot();
  shell(prune);
  journal.undo(1);
  EXPECT_EQ(snapshot(), before);
  shell(prune);
  journal.redo(1);
  EXPECT_EQ(snapshot(), after);
}

TEST_F(RepositoryUndoTest, ARepositoryIsSetAsideIfAnotherHasTakenItsPlace) {
  turn("rm -rf .git");
  shell("git init -q -b main; git commit -q --allow-empty -m Mine");
  const UndoReport report = journal.undo(1);
  EXPECT_THAT(reported(report), UnorderedElementsAre(".git changed"));
  EXPECT_EQ(shell("git log --format=%s"), "Mine\n");
  EXPECT_EQ(shell("git -C " + report.set_aside.string() + " log --format=%s"), "Second\nFirst\n");
}

TEST_F(RepositoryUndoTest, ASubmoduleIsCovered) {
  shell(
      "git init -q ../sub; git -C ../sub commit -q --allow-empty -m Sub;"
      "git -c protocol.file.allow=always submodule -q add ../sub sub; git commit -qm Submodule");
  turn("cd sub; echo s >s; git add s; git commit -qm More; cd ..; git commit -qam Bump");
  journal.undo(1);
  EXPECT_EQ(shell("git log -1 --format=%s; git -C sub log --format=%s; git status -s"), "Submodule\nSub\n");
}

TEST_F(RepositoryUndoTest, NoHookOrFilterRunsAndAFilteredFileComesBackAsItWas) {
  shell("printf 'one\\r\\n' >crlf; echo '* text=auto' >.gitattributes; git add .; git commit -qm Attributes");
  const std::string traps =
      "echo '* text=auto filter=trap' >.git/info/attributes; printf '#!/bin/sh\\ntouch ../ran; cat' "
      ">../trap; chmod +x ../trap;"
      "for key in filter.trap.clean filter.trap.smudge core.fsmonitor; do git config $key ../trap; done;"
      "for hook in reference-transaction post-index-change post-checkout; do cp ../trap .git/hooks/$hook; "
      "done";
  turn("git rm -qr crlf lib; git commit -qm Gone");
  shell("echo mine >mine; git add mine; " + traps);
  journal.undo(1);
  journal.redo(1);
  journal.undo(1);
  turn("mkdir node_modules");
  EXPECT_EQ(shell("cat crlf lib/7; test ! -e ../ran || echo ran"), "one\r\n7\n");
}

TEST_F(RepositoryUndoTest, WhatGitHoldsIsNotCopiedUntilItChanges) {
  shell("head -c 3000000 /dev/zero >zeros; git add .; git commit -qm Zeros");
  turn("true");
  EXPECT_LT(CopyStore(store).size(), 200'000);
  turn("rm -r zeros .git");
  journal.undo(2);
  EXPECT_EQ(shell("git status -s; wc -c <zeros"), "3000000\n");
}

TEST_F(RepositoryUndoTest, ObjectsThatWereWrittenToInPlaceAreRepaired) {
  shell("sleep 0.1");  // So that their directories are not read again.
  const Snapshot before = snapshot();
  turn("find .git/objects -type f | xargs chmod u+w; find .git/objects -type f | xargs truncate -s0");
  turn("rm -r lib");
  shell("touch .git/objects/*");
  turn("true");
  for (const int number : {3, 2, 1}) journal.undo(number);
  EXPECT_EQ(snapshot(), before);
}

TEST_F(RepositoryUndoTest, AFileIsCopiedIfItsObjectIsEmptyFromTheStart) {
  shell("find .git/objects -type f | xargs chmod u+w; find .git/objects -type f | xargs truncate -s0");
  turn("rm -r lib");
  journal.undo(1);
  EXPECT_EQ(shell("cat lib/7"), "7\n");
}

TEST_F(RepositoryUndoTest, AFileIsCopiedOnceGitNoLongerHoldsIt) {
  turn("true");
  shell("rm -rf .git/objects/*");
  turn("rm -r lib");
  journal.undo(2);
  EXPECT_EQ(shell("cat lib/7"), "7\n");
}

}  // namespace
}  // namespace automata
