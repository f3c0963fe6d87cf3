// Random turns, edits by the user, undos and redos, against a model that is a table of what stands where.
#include <random>
#include <set>

#include "undo/journal_fixture.hpp"

namespace automata {
namespace {

class RandomHistory : public JournalFixture, public testing::WithParamInterface<int> {
 protected:
  struct Change {
    std::int64_t turn = 0;
    Snapshot before;
    Snapshot after;
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string file() {
    return pick({"a.txt", "b.txt", "c.txt", "lib/1", "lib/2", "d/x", "d/e/y", "skip.log"});
  }
  std::string place() { return below(3) == 0 ? pick({"d", "d/e", "lib", "new"}) : file(); }
  std::string branch() { return pick({"main", "other", "topic", "topic/deep"}); }
  std::string write() {
    return fmt::format("f={}; mkdir -p $(dirname $f); echo text{} >>$f", file(), ++texts_);
  }

  std::string file_command() {
    return pick({write(), write(), "rm -rf " + place(), fmt::format("mv {} {}", place(), place()),
                 fmt::format("chmod {} {}", pick({"700", "755", "750"}), place()),
                 fmt::format("ln -sfn nowhere{} link", below(3)), "mkdir -p " + place()});
  }

  std::string git_command() {
    return "git " + pick({"add -A", "add " + file(), "commit -qam Change", "commit -q --amend -m Amended",
                          "stash -u", "stash pop", "stash drop", "reset --hard HEAD~1", "reset", "clean -fdx",
                          "status", "checkout " + branch(), "checkout -b " + branch(), "checkout --detach",
                          "branch -D " + branch(), "merge --no-edit " + branch(), "tag -f v1",
                          "pack-refs --all", "reflog expire --expire=now HEAD main; git gc -q --prune=now"});
  }

  void take_turn() {
    Change change{++last_turn, snapshot()};
    for (std::size_t calls = 1 + below(3); calls > 0; --calls) {
      const std::string command = below(25) == 0
                                      ? pick({"rm -rf .git", "rm -rf .git *", "rm -rf .git/objects/*"})
                                  : below(2) == 0 ? git_command()
                                                  : file_command();
      history_ += "\nturn: " + command;
      call(command);
    }
    change.after = snapshot();
    done_.push_back(std::move(change));
    undone_.clear();
    if (!done_.back().after.contains(".git ref HEAD") || done_.back().after.contains(".git broken")) undo();
  }

  void act_as_user() {
    const std::string command = below(2) == 0 ? write() : below(3) == 0 ? "rm -f " + file() : git_command();
    history_ += "\nuser: " + command;
    shell(command);
  }

  void undo() {
    history_ += "\nundo";
    const Change change = done_.back();
    const Snapshot now = snapshot();
    const UndoReport report = journal.undo(change.turn);
    const Snapshot result = snapshot();
    check(change.after, change.before, now, result, report);
    undone_.push_back({change, {change.turn, now, result}});
    done_.pop_back();
  }

  void redo() {
    history_ += "\nredo";
    const auto [change, undoing] = undone_.back();
    const Snapshot now = snapshot();
    const UndoReport report = journal.redo(change.turn);
    check(undoing.after, undoing.before, now, snapshot(), report);
    done_.push_back(change);
    undone_.pop_back();
  }

  static std::string at(const Snapshot& snapshot, const std::string& key) {
    return snapshot.contains(key) ? snapshot.at(key) : "";
  }

  // The change from `wanted` to `left` was taken back, which led from `now` to `result`.
  void check(const Snapshot& left, const Snapshot& wanted, const Snapshot& now, const Snapshot& result,
             const UndoReport& report) {
    SCOPED_TRACE(history_);
    ASSERT_THAT(differences(now == left ? result : wanted, wanted), testing::IsEmpty());
    ASSERT_FALSE(result.contains(".git broken") && !wanted.contains(".git broken") &&
                 !now.contains(".git broken"));
    std::set<std::string> keys;
    for (const Snapshot* one : {&left, &wanted, &now, &result}) {
      for (const auto& [key, value] : *one) keys.insert(key);
    }
    keys.erase(".git broken");
    for (const std::string& key : keys) {
      SCOPED_TRACE(key);
      const bool is_ours = at(left, key) != at(wanted, key) && at(now, key) == at(left, key);
      const bool is_directory = at(result, key).starts_with("directory");
      // Nothing changes but what was ours, and that only to what is wanted. Directories come with their
      // files.
      if (at(result, key) != at(now, key) && !is_directory) {
        ASSERT_EQ(at(result, key), at(wanted, key));
        ASSERT_TRUE(is_ours || at(now, key).empty() || at(now, key).starts_with("directory"));
      }
      if (at(left, key) == at(wanted, key) || at(result, key) == at(wanted, key)) continue;
      if (key.starts_with(".git ")) {
        ASSERT_THAT(report.repository,
                    testing::Contains(
                        testing::Field(&RepositoryChange::result, RepositoryChange::Result::changed_since)));
      } else if (at(wanted, key).starts_with("file")) {
        ASSERT_THAT(report.kept, testing::Contains(key));
        ASSERT_THAT(at(wanted, key),
                    testing::EndsWith(read_file_head(report.set_aside / key, 200).value_or("lost")));
      }
    }
  }

  static std::vector<std::string> differences(const Snapshot& got, const Snapshot& wanted) {
    std::vector<std::string> lines;
    Snapshot both = got;
    both.insert(wanted.begin(), wanted.end());
    both.erase(".git broken");  // A redo takes no object away.
    for (const auto& [key, value] : both) {
      if (at(got, key) != at(wanted, key))
        lines.push_back(fmt::format("{}: {}, not {}", key, at(got, key), at(wanted, key)));
    }
    return lines;
  }

  std::vector<Change> done_;
  std::vector<std::pair<Change, Change>> undone_;  ///< A turn, and its undo.

 private:
  std::mt19937 random_{static_cast<std::mt19937::result_type>(GetParam())};
  int texts_ = 0;
  std::string history_;
};

TEST_P(RandomHistory, NothingIsEverLost) {
  make_repository();
  shell("echo '*.log' >.gitignore; git add .; git commit -qm Ignore");
  const bool has_user = GetParam() % 3 != 0;
  for (int step = 0; step < 30 && !HasFailure(); ++step) {
    const std::size_t choice = below(10);
    if (choice < 2 && has_user) {
      act_as_user();
    } else if (choice < 5 && !done_.empty()) {
      undo();
    } else if (choice < 7 && !undone_.empty()) {
      redo();
    } else {
      take_turn();
    }
  }
  while (!done_.empty() && !HasFailure()) undo();
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomHistory, testing::Range(0, 9));

}  // namespace
}  // namespace automata
