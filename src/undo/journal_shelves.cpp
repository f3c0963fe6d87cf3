// The part of Journal that lets a running turn compare its changes, and set them aside.
#include <algorithm>

#include "undo/budget.hpp"
#include "undo/directory_editor.hpp"
#include "undo/git/objects.hpp"
#include "undo/journal.hpp"

namespace automata {
namespace {

// A table of refs has a path that ends in a slash.
bool is_of_repository(const std::string& path) { return path.ends_with('/') || is_inside_git(path); }

}  // namespace

bool Journal::has_changes(std::int64_t turn) {
  return std::ranges::any_of(net_changes(TurnChanges(store_, turn).read()), [](const auto& item) {
    const auto& [path, net] = item;
    const bool is_by_product = net.after.is_opaque() || (is_inside_git(path) && !path.ends_with('/') &&
                                                         git_directory_of_object(path).empty());
    return net.before != net.after && !is_by_product;
  });
}

std::map<std::string, FileState> Journal::states_left_by(std::int64_t turn) {
  std::map<std::string, FileState> states;
  for (const auto& [path, net] : net_changes(TurnChanges(store_, turn).read())) {
    if (net.before != net.after && !is_of_repository(path)) states.emplace(path, net.after);
  }
  return states;
}

std::optional<std::string> Journal::content_before(std::int64_t turn, const std::string& path) {
  Rows first = store_.query(
      "SELECT old_kind, old_permissions, old_digest FROM file_changes WHERE turn = ? AND path = ? ORDER BY "
      "id",
      turn, path);
  const FileState before = first.next() ? read_file_state(first, 0) : FileState();
  return before.kind == FileState::Kind::file ? record_.copies().read(before.digest) : std::nullopt;
}

bool Journal::can_shelve(std::int64_t turn) {
  std::map<std::string, Net<FileState>> files;
  for (const auto& [path, net] : net_changes(TurnChanges(store_, turn).read())) {
    if (net.before == net.after) continue;
    // Even `git status` rewrites the index, so only new refs and objects count.
    if (path.ends_with('/') || !git_directory_of_object(path).empty()) return false;
    if (!is_of_repository(path) && (net.before.has_content() || net.after.has_content()))
      files.emplace(path, net);
  }
  std::vector<std::string> paths;
  for (const auto& [path, net] : files) paths.push_back(path);
  const DirectoryEditor directory(workspace_, record_, paths);
  return std::ranges::all_of(files, [&](const auto& file) {
    const auto& [path, net] = file;
    return !net.is_interleaved && directory.is(path, net.after) &&
           (!net.before.has_content() || record_.copies().has(net.before.digest));
  });
}

void Journal::shelve(std::int64_t turn, std::int64_t shelf, const std::vector<std::string>& paths) {
  const Fd hold = hold_copies();
  std::vector<StateChange> changes = TurnChanges(store_, turn).read();
  std::erase_if(changes, [&](const StateChange& change) {
    return is_of_repository(change.path) || (!paths.empty() && std::ranges::count(paths, change.path) == 0);
  });
  revert(changes, {turn, shelf}, set_aside_directory(turn) / "before");
}

void Journal::unshelve(std::int64_t shelf, std::int64_t turn) {
  const Fd hold = hold_copies();
  revert(TurnChanges(store_, shelf).read(), {turn}, set_aside_directory(turn) / "after");
  drop_shelf(shelf);
}

bool Journal::has_shelf(std::int64_t shelf) {
  return store_.query("SELECT 1 FROM file_changes WHERE turn = ?", shelf).next();
}

std::vector<std::int64_t> Journal::shelves_of(const std::string& conversation, std::int64_t turn) {
  Rows rows = store_.query(
      "SELECT id FROM entries WHERE conversation = ? AND id > ? AND kind != 'prompt'"
      " AND EXISTS (SELECT 1 FROM file_changes WHERE turn = entries.id) ORDER BY id DESC",
      conversation, turn);
  std::vector<std::int64_t> shelves;
  while (rows.next()) shelves.push_back(rows.integer(0));
  return shelves;
}

void Journal::drop_shelf(std::int64_t shelf) { TurnChanges(store_, shelf).erase(); }

}  // namespace automata
