#include "base/text.hpp"
#include "undo/git/repository_undo.hpp"

namespace automata {

IndexUndo::IndexUndo(const std::vector<StateChange>& changes, std::string bytes_now,
                     const DirectoryEditor& directory, CopyStore& copies, const GitObjects& objects)
    : copies_(copies), objects_(objects), bytes_now_(std::move(bytes_now)), first_(changes.front().before) {
  const std::string& path = changes.front().path;
  now_ = directory.state_at(path);
  if (directory.is(path, first_)) return;
  // By the bytes, unless git can read them all.
  is_as_left_ = directory.is(path, changes.back().after);
  returns_to_first_ = is_as_left_ && changes.size() == 1;
  has_work_ = true;
  is_partial_ = !returns_to_first_;
  if (const std::optional<IndexEntries> now = objects_.read_index(bytes_now_)) compare_entries(changes, *now);
}

std::optional<IndexEntries> IndexUndo::entries_of(const FileState& state) {
  const std::optional<std::string> bytes =
      state.is_absent() && state.digest.empty() ? "" : copies_.read(state.digest);
  return bytes ? objects_.read_index(*bytes) : std::nullopt;
}

void IndexUndo::compare_entries(const std::vector<StateChange>& changes, const IndexEntries& now) {
  std::map<std::string, Net<std::string>> net;
  IndexEntries first;
  IndexEntries last;
  for (const StateChange& change : changes) {
    const std::optional<IndexEntries> before = entries_of(change.before);
    std::optional<IndexEntries> after = entries_of(change.after);
    if (!before || !after) return;
    add_differences(net, *before, *after);
    if (&change == &changes.front()) first = *before;
    last = *std::move(after);
  }
  IndexEntries result = now;
  is_partial_ = false;
  for (const auto& [path, entry] : net) {
    const std::string current = value_of(now, path);
    if (current == entry.before || entry.before == entry.after) continue;
    if (current == entry.after) {
      wanted_[path] = result[path] = entry.before;
    } else {
      is_partial_ = true;
    }
  }
  std::erase_if(result, [](const auto& entry) { return entry.second.empty(); });
  has_work_ = is_partial_ || !wanted_.empty();
  returns_to_first_ = result == first && (has_work_ || is_as_left_);
  is_as_left_ = now == last;
}

std::set<std::string> IndexUndo::needed_objects() const {
  std::set<std::string> ids;
  for (const auto& [path, stages] : wanted_) {
    for (const std::string_view stage : split_lines(stages)) {
      const std::vector<std::string_view> fields = split(stage, ' ');
      const bool is_submodule = fields.size() > 1 && fields[1] == "160000";
      if (fields.size() == 4 && !is_submodule) ids.emplace(fields[2]);
    }
  }
  return ids;
}

std::optional<FileState> IndexUndo::wanted_state() {
  if (returns_to_first_) return first_;
  std::optional<std::string> bytes =
      wanted_.empty() ? std::nullopt : objects_.change_index(bytes_now_, wanted_);
  if (!bytes) return std::nullopt;
  return FileState{FileState::Kind::file, now_.has_content() ? now_.permissions : 0644,
                   copies_.add(*std::move(bytes))};
}

}  // namespace automata
