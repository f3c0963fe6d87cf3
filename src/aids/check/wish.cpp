#include "aids/check/wish.hpp"

#include <algorithm>
#include <map>

#include "aids/aids.hpp"
#include "aids/check/turn_edits.hpp"
#include "base/text.hpp"
#include "workspace/outline.hpp"

namespace automata {

Wish::Kind Wish::of(const Turn& turn) {
  using enum Tool::Kind;
  const auto acts = [](const ToolSpec& tool) { return tool.kind == write || tool.kind == execute; };
  const auto does_other_work = [](const entry::Result& result) {
    return result.kind == other || result.kind == note;
  };
  if (!may_ask_ || std::ranges::none_of(turn.gate.specs(), acts) || has_result(turn, does_other_work))
    return Kind::answer;
  const Kind kind = as_stated(turn);
  // A problem or a piece of news calls for a change only where there is something to change.
  return (kind == Kind::fix || kind == Kind::update) && turn.workspace.list_files(1).empty() ? Kind::answer
                                                                                             : kind;
}

Wish::Kind Wish::as_stated(const Turn& turn) {
  const std::size_t corrections = corrections_in(turn.entries()).size();
  if (std::exchange(corrections_, corrections) != corrections) key_.reset();
  if (!key_) key_ = ask_about_request(turn, "wish.question");
  const std::map<std::string, Kind> kinds = {
      {"fix", Kind::fix}, {"update", Kind::update}, {"change", Kind::change}, {"command", Kind::command}};
  const auto kind = kinds.find(*key_);
  return kind == kinds.end() ? Kind::answer : kind->second;
}

Wish::Kind Wish::unmet(const Turn& turn) {
  const bool has_run = has_run_a_command(turn);
  if (!has_changed_anything(turn)) {
    const Kind kind = of(turn);
    return kind == Kind::command && has_run ? Kind::answer : kind;
  }
  // Having written a program, a weak model makes up its output.
  const auto is_program = [&](const FileChange& change) {
    return is_source_file(change.path) &&
           (change.kind == FileChange::Kind::created || mentions(turn.request().text, change.path));
  };
  const bool is_untried =
      !has_run && last_entry<entry::Aside>(turn.entries()) == nullptr && can_run_commands(turn) &&
      std::ranges::any_of(turn.journal.changes_of(turn.conversation.turn_id()), is_program);
  return may_ask_ && is_untried && ask_about_request(turn, "wish.to_run") == "yes" ? Kind::command
                                                                                   : Kind::answer;
}

}  // namespace automata
