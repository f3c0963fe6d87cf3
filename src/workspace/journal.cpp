#include "workspace/journal.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/unicode.hpp"
#include "os/drafts.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

using Copies = FileRecord::Copies;

constexpr std::string_view kUnknownDigest = "unknown";

bool holds_content(const FileState& state) {
  return state.kind == FileState::Kind::file || state.kind == FileState::Kind::link;
}

bool was_made(const StateChange& change) { return change.before.kind == FileState::Kind::absent; }

// Folders come and go with their files, and are not reported.
void report_change(const StateChange& change, std::vector<FileChange>& list) {
  const bool before = holds_content(change.before);
  const bool after = holds_content(change.after);
  if (change.before == change.after || (!before && !after)) return;
  using Kind = FileChange::Kind;
  list.push_back({escape_invalid_utf8(change.path), !before ? Kind::created
                                                    : after ? Kind::modified
                                                            : Kind::deleted});
}

// Only a file is replaced in one step. A link or a folder is removed first, and a folder gets its mode last.
bool is_half_reverted(const StateChange& change, const FileState& now) {
  using Kind = FileState::Kind;
  const auto& [path, before, after] = change;
  if (after.digest == kUnknownDigest) return false;
  if (now.kind == Kind::absent) return before.kind != after.kind || before.kind == Kind::link;
  return now.kind == Kind::folder && before.kind == Kind::folder &&
         (after.kind != Kind::folder || now.permissions == (before.permissions | S_IRWXU));
}

// Until a command has run, the record knows only the files that tools wrote, and all others are new to it.
bool is_older(const fs::path& path, std::int64_t store_time, const FileRecord& record) {
  constexpr std::int64_t kCoarsestTick = 2000;
  const auto parent = record.parent_of(path);
  const auto status = parent ? parent->status(path.filename()) : std::nullopt;
  return status && status->changed_ns / 1'000'000 < store_time - kCoarsestTick;
}

void sweep_drafts_beside(const std::vector<std::string>& paths, const FileRecord& record) {
  std::set<fs::path> swept;
  for (const fs::path path : paths) {
    const auto folder = swept.insert(path.parent_path()).second ? record.parent_of(path) : std::nullopt;
    if (!folder) continue;
    for (const std::string& name : folder->names()) sweep_if_draft(*folder, name);
  }
}

struct NetChange {
  StateChange change;
  bool interleaved = false;  ///< Someone else changed the file between two of the turn's calls.
};

std::map<std::string, NetChange> net_changes(const std::vector<StateChange>& changes) {
  std::map<std::string, NetChange> net;
  for (const StateChange& change : changes) {
    const auto [entry, first] = net.try_emplace(change.path, NetChange{change});
    if (first) continue;
    NetChange& known = entry->second;
    known.interleaved = known.interleaved || known.change.after != change.before;
    known.change.after = change.after;
  }
  return net;
}

}  // namespace

void Journal::before_call(const Scope& scope) {
  store_.transaction([&] { record_.drop_unused(record_.refresh(scope, Copies::now)); });
}

Journal::CallReport Journal::after_call(const Scope& scope, std::int64_t turn) {
  CallReport report;
  store_.transaction([&] {
    std::vector<StateChange> changes = record_.refresh(scope, Copies::at_next_refresh);
    for (const StateChange& change : changes) {
      if (put_back_if_locked(change)) report.put_back.push_back(change.path);
    }
    if (!report.put_back.empty())
      std::ranges::move(record_.refresh(scope, Copies::at_next_refresh), std::back_inserter(changes));
    for (const StateChange& change : changes) {
      if (note(change, turn)) report_change(change, report.changes);
    }
    record_.drop_unused(changes);
  });
  return report;
}

// The sandbox cannot lock a file that does not exist yet, and Landlock cannot lock one at all.
bool Journal::put_back_if_locked(const StateChange& change) {
  const bool is_folder = change.after.kind == FileState::Kind::folder;
  const Protection& protection = workspace_.protection();
  const bool diverts = holds_content(change.after) && protection.leads_to_locked(change.path);
  if (!diverts && !protection.is_locked(change.path, is_folder)) return false;
  const auto parent = record_.parent_of(change.path);
  if (is_inside_git(change.path)) {
    const bool new_repository = change.before.kind == FileState::Kind::absent &&
                                change.after.kind == FileState::Kind::file &&
                                change.path.ends_with(".git/config") &&
                                is_plain_git_config(record_.content(change.after).value_or("?"));
    const std::string git_folder = change.path.substr(0, ("/" + change.path).find("/.git/") + 4);
    const bool repository_removed =
        change.after.kind == FileState::Kind::absent && !record_.parent_of(git_folder + "/x");
    if (new_repository || repository_removed) return false;
  }
  if (const auto above = parent ? parent->status(".") : std::nullopt)
    parent->set_permissions(above->permissions | S_IRWXU);
  // The person may have made this change while the command ran, so it is kept, under a harmless name.
  const std::string name = fs::path(change.path).filename();
  std::string aside = name + (is_inside_git(change.path) ? ".blocked.sample" : ".blocked");
  while (parent && parent->status(aside)) aside.insert(name.size(), "~");
  const bool same_folder = is_folder && change.before.kind == FileState::Kind::folder;
  if (parent && !same_folder) parent->rename(name, aside);
  record_.restore(change.path, change.before);
  return true;
}

void Journal::after_crash(std::int64_t turn) {
  const std::int64_t began = number_in(store_.query("SELECT time FROM entries WHERE id = ?", turn));
  store_.transaction([&] {
    const bool has_copy =
        store_.query("SELECT 1 FROM known_files WHERE root = ?", workspace_.root().string()).next();
    for (StateChange& change : record_.refresh(std::nullopt, Copies::at_next_refresh)) {
      change.after.digest = kUnknownDigest;
      if (has_copy && !is_older(change.path, began, record_)) note(change, turn);
    }
  });
}

bool Journal::note(const StateChange& change, std::int64_t turn) {
  if (is_inside_git(change.path) || workspace_.protection().is_locked(change.path)) return false;
  store_.execute("INSERT INTO file_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", turn, change.path,
                 static_cast<std::int64_t>(change.before.kind), change.before.permissions,
                 change.before.digest, static_cast<std::int64_t>(change.after.kind), change.after.permissions,
                 change.after.digest);
  return true;
}

std::vector<StateChange> Journal::read_changes(std::int64_t turn) {
  std::vector<StateChange> changes;
  Rows rows = store_.query(
      "SELECT path, old_kind, old_permissions, old_digest, new_kind, new_permissions, new_digest"
      " FROM file_changes WHERE turn = ? ORDER BY id",
      turn);
  while (rows.next()) changes.push_back({rows.text(0), read_file_state(rows, 1), read_file_state(rows, 4)});
  return changes;
}

std::vector<FileChange> Journal::changes_of(std::int64_t turn) {
  std::vector<FileChange> list;
  for (const auto& [path, net] : net_changes(read_changes(turn))) report_change(net.change, list);
  return list;
}

UndoReport Journal::undo(std::int64_t turn) {
  UndoReport report;
  const std::map<std::string, NetChange> net = net_changes(read_changes(turn));
  std::vector<std::string> paths;
  paths.reserve(net.size());
  for (const auto& [path, unused] : net) paths.push_back(path);
  store_.transaction([&] { record_.drop_unused(record_.refresh(paths, Copies::at_next_refresh)); });
  sweep_drafts_beside(paths, record_);

  std::vector<StateChange> to_revert;
  for (const auto& [path, entry] : net) {
    const FileState now = record_.state_of(path);
    if (now == entry.change.before) continue;  // As after an undo that was itself cut short.
    if ((now == entry.change.after || is_half_reverted(entry.change, now)) && !entry.interleaved) {
      to_revert.push_back(entry.change);
    } else if (holds_content(now) || holds_content(entry.change.before)) {
      report.kept.push_back(escape_invalid_utf8(path));
    }
  }
  spare_only_copies(to_revert, report);
  revert(std::move(to_revert), report);
  std::ranges::sort(report.reverted, {}, &FileChange::path);
  return report;
}

// A deleted file that was too large to save may live on in what the turn made, moved or compressed.
void Journal::spare_only_copies(std::vector<StateChange>& to_revert, UndoReport& report) {
  std::set<std::string> lost;
  for (const auto& [path, before, after] : to_revert) {
    if (holds_content(before) && !holds_content(after) && !record_.content(before))
      lost.insert(before.digest);
  }
  if (lost.empty()) return;
  std::erase_if(to_revert, [&](const StateChange& change) {
    const bool spared = change.after.kind == FileState::Kind::file &&
                        (was_made(change) || lost.contains(change.after.digest));
    if (spared) report.not_saved.push_back(escape_invalid_utf8(change.path));
    return spared;
  });
}

void Journal::revert(std::vector<StateChange> changes, UndoReport& report) {
  // What was made goes first and from the inside out, which clears the way for what comes back.
  std::reverse(changes.begin(), std::stable_partition(changes.begin(), changes.end(), was_made));
  for (const StateChange& change : changes) {
    FileState state = change.before;
    if (state.kind == FileState::Kind::folder) state.permissions |= S_IRWXU;  // Until its files are back.
    if (record_.restore(change.path, state)) {
      report_change(change, report.reverted);
    } else if (holds_content(state)) {
      (record_.content(state) ? report.kept : report.not_saved).push_back(escape_invalid_utf8(change.path));
    } else if (holds_content(change.after)) {
      report.kept.push_back(escape_invalid_utf8(change.path));
    }
  }
  std::for_each(changes.rbegin(), changes.rend(), [&](const StateChange& change) {
    if (change.before.kind == FileState::Kind::folder) record_.restore(change.path, change.before);
  });
}

std::vector<std::string> paths_touched_by(const Location& place) {
  std::vector<std::string> paths = {place.path};
  for (std::size_t count = 0; count < place.to_make.size(); ++count) {
    paths.push_back(fs::path(paths.back()).parent_path());
  }
  return paths;
}

}  // namespace automata
