#include "undo/turn_changes.hpp"

namespace automata {

void TurnChanges::add(const StateChange& change) {
  const auto& [path, before, after] = change;
  std::int64_t extended = 0;
  if (Rows last = store_.query("SELECT id, new_kind, new_permissions, new_digest FROM file_changes"
                               " WHERE turn = ? AND path = ? ORDER BY id DESC LIMIT 1",
                               turn_, path);
      last.next() && (turn_ < 0 || read_file_state(last, 1) == before))
    extended = last.integer(0);
  const auto kind = static_cast<std::int64_t>(after.kind);
  if (extended != 0) {
    store_.execute("UPDATE file_changes SET new_kind = ?, new_permissions = ?, new_digest = ? WHERE id = ?",
                   kind, after.permissions, after.digest, extended);
  } else {
    store_.execute("INSERT INTO file_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", turn_, path,
                   static_cast<std::int64_t>(before.kind), before.permissions, before.digest, kind,
                   after.permissions, after.digest);
  }
}

std::vector<StateChange> TurnChanges::read() {
  std::vector<StateChange> changes;
  Rows rows = store_.query(
      "SELECT path, old_kind, old_permissions, old_digest, new_kind, new_permissions, new_digest"
      " FROM file_changes WHERE turn = ? ORDER BY id",
      turn_);
  while (rows.next()) changes.push_back({rows.text(0), read_file_state(rows, 1), read_file_state(rows, 4)});
  return changes;
}

void TurnChanges::erase() { store_.execute("DELETE FROM file_changes WHERE turn = ?", turn_); }

void add_differences(std::map<std::string, Net<std::string>>& net,
                     const std::map<std::string, std::string>& before,
                     const std::map<std::string, std::string>& after) {
  for (const auto& [key, value] : before) {
    const auto now = after.find(key);
    if (now == after.end() || now->second != value)
      add_to_net(net, key, value, now == after.end() ? "" : now->second);
  }
  for (const auto& [key, value] : after) {
    if (!before.contains(key)) add_to_net(net, key, std::string(), value);
  }
}

std::map<std::string, Net<FileState>> net_changes(const std::vector<StateChange>& changes) {
  std::map<std::string, Net<FileState>> net;
  for (const auto& [path, before, after] : changes) {
    const auto known = net.find(path);
    // What has become build output between two calls is the same directory still.
    const bool continues = known != net.end() && known->second.after.is_directory() &&
                           before.is_directory() && known->second.after.permissions == before.permissions;
    add_to_net(net, path, continues ? FileState(known->second.after) : before, after);
  }
  return net;
}

}  // namespace automata
