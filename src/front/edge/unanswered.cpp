#include "front/edge/unanswered.hpp"

#include "agent/history/conversation.hpp"
#include "agent/history/title.hpp"
#include "base/text.hpp"
#include "memory/agent_memory.hpp"
#include "store/store.hpp"

namespace automata::edge {
namespace {

// Opens the session's conversation, if it has one, and returns its last message unless that was answered.
// A kill may have come after that was stored, and before it stopped waiting.
std::string open_session(Conversation& session, const std::string& id, std::vector<std::string>& waiting) {
  if (find_conversation(id)) session.resume(id);
  if (session.last_turn().empty() || session.is_answered()) return "";
  const std::string& text = session.last_turn().front().as<entry::Prompt>()->text;
  const std::string lines = "\n" + text + "\n";
  std::erase_if(waiting, [&](const std::string& words) { return contains(lines, "\n" + words + "\n"); });
  return text;
}

}  // namespace

void remember_unanswered(const Settings& settings, const std::string& id, std::vector<std::string> waiting) {
  Database store = open_store();
  Conversation session(store);
  open_session(session, id, waiting);
  if (session.info().id.empty()) {
    session.begin(settings, "", id);
    session.hide();
  }
  if (!waiting.empty()) session.append(entry::Prompt{join(waiting, "\n")});
  record_conversation(settings, session);
}

void list_unanswered(const Settings& settings, const std::string& id, std::vector<std::string> waiting) {
  Database store = open_store();
  Conversation session(store);
  const std::string asked = open_session(session, id, waiting);
  if (!asked.empty()) waiting.insert(waiting.begin(), asked);
  const std::string listed_id = "unanswered-" + id.substr(id.find('-') + 1);
  if (waiting.empty() || last_entry_id(store, listed_id) != 0) return;
  Conversation listed(store);
  if (find_conversation(store, listed_id)) {
    listed.resume(listed_id);
  } else {
    listed.begin(settings, title_from(waiting.front()), listed_id);
  }
  listed.append(entry::Prompt{join(waiting, "\n")});
}

}  // namespace automata::edge
