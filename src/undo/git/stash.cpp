#include "undo/git/stash.hpp"

#include "base/text.hpp"
#include "undo/git/pushes.hpp"

namespace automata {

std::string top_of_stash(std::string_view list) {
  const std::vector<std::string_view> lines = split_lines(list);
  const std::set<std::string> ids = ids_in_reflog(lines.empty() ? "" : lines.back());
  return ids.empty() ? "" : *ids.begin();
}

std::string revert_stash(std::string_view before, std::string_view after, std::string_view now) {
  const std::set<std::string> in_before = ids_in_reflog(before);
  const std::set<std::string> in_after = ids_in_reflog(after);
  const std::set<std::string> in_now = ids_in_reflog(now);
  std::string list;
  std::string previous;
  const auto add_lines = [&](std::string_view from, const auto& is_wanted) {
    for (const std::string_view line : split_lines(from)) {
      const std::string id = top_of_stash(line);
      if (id.empty() || !is_wanted(id)) continue;
      // Each line begins with the id of the one before it.
      list += (previous.empty() ? std::string(id.size(), '0') : previous) +
              std::string(line.substr(line.find(' ')));
      previous = id;
    }
  };
  add_lines(before, [&](const std::string& id) { return in_now.contains(id) || !in_after.contains(id); });
  add_lines(now, [&](const std::string& id) { return !in_before.contains(id) && !in_after.contains(id); });
  return list;
}

}  // namespace automata
