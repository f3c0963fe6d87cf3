#pragma once

#include "automata/undo.hpp"
#include "undo/git/index_undo.hpp"
#include "undo/git/refs.hpp"

namespace automata {

/// Takes back what a turn did in one git directory. Refs go back one by one, and the index with HEAD. Objects
/// are only ever added, unless the repository itself goes.
class RepositoryUndo {
 public:
  /// `prefix` is the git directory's path with a slash. `changes` are those at and below it, in order.
  RepositoryUndo(const Workspace& workspace, FileRecord& record, DirectoryEditor& directory,
                 std::string prefix, std::vector<StateChange> changes);

  /// Puts missing objects back at once, and adds the rest to the plan. `changed` are the prefixes of all git
  /// directories in which the turn changed something. Throws Error while git is at work in this one.
  void plan(const std::set<std::string>& changed, UndoPlan& plan);

  /// Once the plan's steps are done.
  void write_refs();

  const std::vector<RepositoryChange>& report() const { return report_; }

 private:
  using Result = RepositoryChange::Result;

  bool read_tables();
  bool has_changed(std::string_view path) const { return net_.contains(prefix_ + std::string(path)); }
  void plan_whole(UndoPlan& plan);
  void plan_by_ref(const std::set<std::string>& changed, UndoPlan& plan);
  void restore_objects();
  std::set<std::string> missing_among(const std::set<std::string>& ids);
  void judge_refs(const std::set<std::string>& missing);
  void plan_stash(const std::set<std::string>& missing, UndoPlan& plan);
  void judge_head();
  void leave_branches_in_use(const std::set<std::string>& changed);
  void leave(const std::string& name);
  bool is_persons(const std::string& path) const;
  RefTable final_refs() const;
  void plan_index(const std::set<std::string>& missing, UndoPlan& plan);
  void plan_other_files(UndoPlan& plan);
  void open_objects();
  void tell(const std::string& name, Result result, const std::string& value = "");

  const Workspace& workspace_;
  FileRecord& record_;
  DirectoryEditor& directory_;
  std::string prefix_;
  std::vector<StateChange> changes_;
  std::map<std::string, Net<FileState>> net_;

  std::optional<OpenDirectory> git_directory_;
  std::optional<GitObjects> objects_;
  std::optional<IndexUndo> index_;
  std::vector<RefTable> tables_;  ///< Before and after each change.
  RefTable now_;
  std::map<std::string, Net<std::string>> refs_;
  std::map<std::string, Result> results_;  ///< Of each ref that is not back already.
  bool head_returns_ = false;              ///< To the commit on which the turn began.
  std::vector<RepositoryChange> report_;
};

}  // namespace automata
