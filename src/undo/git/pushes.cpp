#include <algorithm>

#include "undo/git/repository_undo.hpp"

namespace automata {
namespace {

bool is_remote_tip(const std::string& name, const std::string& value) {
  return name.starts_with("refs/remotes/") && is_object_id(value);
}

}  // namespace

Pushes::Pushes(const OpenDirectory& git_directory, const GitObjects& objects,
               const std::vector<RefTable>& tables, const RefTable& now)
    : git_directory_(git_directory), objects_(objects) {
  for (const auto& [name, value] : tables.front())
    (is_remote_tip(name, value) ? published_ : local_).insert(value);
  for (const RefTable& table : tables) {
    for (const auto& [name, value] : table) {
      if (is_remote_tip(name, value) && !published_.contains(value) && !was_set_by_push(name, value))
        published_.insert(value);
    }
  }
  for (const auto& [name, value] : now) {
    if (is_remote_tip(name, value)) published_now_.insert(value);
  }
}

bool Pushes::was_set_by_push(const std::string& name, const std::string& value) const {
  const std::string log = read_below(git_directory_, "logs/" + name, std::size_t{64} << 20).value_or("");
  return ids_in_reflog(log, "\tupdate by push").contains(value);
}

bool Pushes::has_pushed(const std::string& name, const std::string& before, const std::string& after) const {
  if (is_remote_tip(name, after)) return was_set_by_push(name, after);
  if (!(name.starts_with("refs/heads/") || name.starts_with("refs/tags/")) || !is_object_id(after) ||
      std::ranges::includes(published_, published_now_))
    return false;
  std::set<std::string> bases = published_;
  if (before.empty()) bases.insert(local_.begin(), local_.end());
  bases.insert(before);
  const std::optional<std::int64_t> added = objects_.count_commits(after, bases);
  bases.insert(published_now_.begin(), published_now_.end());
  return !added || added != objects_.count_commits(after, bases);
}

}  // namespace automata
