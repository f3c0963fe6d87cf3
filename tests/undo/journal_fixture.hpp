#pragma once

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "os/process/process.hpp"
#include "store/store.hpp"
#include "support/scratch_home.hpp"
#include "undo/journal.hpp"

namespace automata {

/// A journal on a scratch project, whose turns are shell commands.
class JournalFixture : public testing::Test {
 protected:
  /// From a path, "ref NAME", "index PATH" or "stash ID" to what is there.
  using Snapshot = std::map<std::string, std::string>;

  JournalFixture() { workspace.open(settings.workdir); }

  /// As the user. Returns the output, whatever the status.
  std::string shell(const std::string& command) const {
    Environment variables = {{"PATH", environment_variable("PATH")}, {"HOME", home.project().parent_path()}};
    for (const std::string role : {"AUTHOR", "COMMITTER"})
      variables.insert({{"GIT_" + role + "_NAME", "A"}, {"GIT_" + role + "_EMAIL", "a@example.com"}});
    const OpenDirectory directory(settings.workdir);
    std::string output;
    run_process({.argv = {*find_program("bash"), "-c", command},
                 .environment = variables,
                 .directory = directory.descriptor()},
                {Seconds(60)}, [&](std::string_view piece) {
                  output += piece;
                  return true;
                });
    return output;
  }

  void call(const std::string& command) {
    Journal::Call saved = journal.before_call(std::nullopt, last_turn);
    unsaved = journal.unsaved().to_lock().value();
    shell(command);
    journal.after_call(std::move(saved));
  }

  std::int64_t turn(const std::string& command) {
    ++last_turn;
    call(command);
    return last_turn;
  }

  /// Two commits on main, one on other, and enough files for git to be asked what it holds.
  void make_repository() const {
    shell(
        "git init -q -b main; mkdir lib; for n in $(seq 70); do echo $n >lib/$n; done; echo one >a.txt;"
        "git add .; git commit -qm First; git checkout -qb other; echo other >b.txt; git add .;"
        "git commit -qm Other; git checkout -q main; echo two >a.txt; git commit -qam Second");
  }

  Snapshot snapshot() const {
    Snapshot found;
    for (fs::recursive_directory_iterator entry(settings.workdir), end; entry != end; ++entry) {
      const std::string path = entry->path().lexically_relative(settings.workdir);
      if (entry->path().filename() == ".git" && entry->is_directory()) {
        entry.disable_recursion_pending();
        add_repository(entry->path(), path, found);
        continue;
      }
      const auto mode = static_cast<int>(entry->symlink_status().permissions());
      found[path] = entry->is_symlink() ? "link " + fs::read_symlink(*entry).string()
                    : entry->is_directory()
                        ? fmt::format("directory {:o}", mode)
                        : fmt::format("file {:o} {}", mode, read_file_head(*entry, 200).value_or(""));
    }
    return found;
  }

  ScratchHome home;
  Settings settings{.workdir = home.project(), .in_place = true};
  Workspace workspace{settings};
  Database store = open_store();
  Journal journal{store, workspace, [](const Question&, const std::stop_token&) { return true; }};
  std::int64_t last_turn = 0;
  std::vector<std::string> unsaved;  ///< At the last call.

 private:
  // As git itself sees it.
  void add_repository(const fs::path& git_directory, const std::string& path, Snapshot& found) const {
    const std::string listing =
        shell("export GIT_DIR='" + git_directory.string() + R"sh(' GIT_OPTIONAL_LOCKS=0
        test -f $GIT_DIR/HEAD || exit
        echo "ref HEAD=$(<$GIT_DIR/HEAD)"
        git for-each-ref --format='ref %(refname)=%(objectname)' refs/heads refs/tags
        git ls-files --stage | awk '{ print "index " $4 ":" $3 "=" $1 $2 }'
        awk '{ print "stash " $2 "=kept" }' $GIT_DIR/logs/refs/stash 2>/dev/null
        top=$(awk 'END { print $2 }' $GIT_DIR/logs/refs/stash 2>/dev/null)
        test "$top" = "$(git rev-parse -q --verify stash 2>/dev/null)" || echo broken=yes
        git fsck --connectivity-only --no-dangling --no-reflogs >/dev/null 2>&1 || echo broken=yes)sh");
    for (const std::string_view line : split_lines(listing)) {
      const std::size_t equals = line.find('=');
      found[path + " " + std::string(line.substr(0, equals))] = trim(line.substr(equals + 1));
    }
  }
};

}  // namespace automata
