#pragma once

#include <map>
#include <vector>

#include "undo/file_state.hpp"

namespace automata {

/// The stored changes of one turn, or of the undo of one, which is stored under the turn's number negated.
class TurnChanges {
 public:
  TurnChanges(Database& store, std::int64_t turn) : store_(store), turn_(turn) {}

  /// A change that continues the last one of its path is merged with it, so the state between is not kept. An
  /// undo's changes always merge: one that was interrupted and repeated is still one undo.
  void add(const StateChange& change);

  /// In the order in which they were made.
  std::vector<StateChange> read();
  void erase();

 private:
  Database& store_;
  std::int64_t turn_;
};

/// The combined effect of several changes.
template <class State>
struct Net {
  State before;
  State after;
  /// Someone else changed it between two of the turn's calls. `before` is then as they left it.
  bool is_interleaved = false;
};

template <class State>
void add_to_net(std::map<std::string, Net<State>>& net, const std::string& key, const State& before,
                const State& after) {
  const auto [entry, is_first] = net.try_emplace(key, Net<State>{before, after});
  if (is_first) return;
  if (entry->second.after != before) entry->second = {before, after, true};
  entry->second.after = after;
}

/// Adds each key whose value differs between the two tables. One that a table lacks has an empty value.
void add_differences(std::map<std::string, Net<std::string>>& net,
                     const std::map<std::string, std::string>& before,
                     const std::map<std::string, std::string>& after);

/// First state against last, by path.
std::map<std::string, Net<FileState>> net_changes(const std::vector<StateChange>& changes);

}  // namespace automata
