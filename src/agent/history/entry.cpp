#include "agent/history/entry.hpp"

namespace automata {

bool begins_exchange(const Entry& item) {
  return item.as<entry::Prompt>() != nullptr || item.as<entry::Announcement>() != nullptr;
}

bool is_undone_by(const entry::Undo& undo, const Entry& item) {
  return item.id >= undo.turn && item.as<entry::Announcement>() == nullptr;
}

std::string entry::Prompt::with_attachments() const {
  std::string joined;
  for (const Attached& file : attached) joined += file.text;
  return joined.empty() ? text : joined + "\n" + text;
}

event::TurnStarted turn_started_by(const Entry& first) {
  const entry::Prompt& asked = *first.as<entry::Prompt>();
  event::TurnStarted started{.turn = first.id, .text = asked.text, .time = first.time};
  for (int at = 0; at < std::ssize(asked.attached); ++at) {  // The images come first.
    started.attachments.push_back(
        {asked.attached[at].name, asked.attached[at].path, at < std::ssize(asked.images) ? at : -1});
  }
  return started;
}

}  // namespace automata
