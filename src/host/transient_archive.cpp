#include "host/transient_archive.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "agent/history/conversation.hpp"
#include "agent/history/title.hpp"
#include "automata/memory.hpp"
#include "base/crypto.hpp"
#include "base/emotion.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "memory/agent_memory.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

// Opens the session's conversation, if it has one, and returns its last message unless that was answered.
// A kill may have come after that was stored, and before it stopped being pending.
std::string open_ended(Conversation& session, const std::string& id, std::vector<std::string>& pending) {
  if (find_conversation(id)) session.resume(id);
  if (session.last_turn().empty() || session.is_answered()) return "";
  const std::string& text = session.last_turn().front().as<entry::Prompt>()->text;
  const std::string lines = "\n" + text + "\n";
  std::erase_if(pending, [&](const std::string& words) { return contains(lines, "\n" + words + "\n"); });
  return text;
}

// As turns without an answer. This and the next may be repeated after a kill, and then add nothing.
void remember_unanswered(const Settings& settings, const std::string& id, std::vector<std::string> pending) {
  Database store = open_store();
  Conversation session(store);
  open_ended(session, id, pending);
  if (session.info().id.empty()) {
    session.begin(settings, "", id);
    session.hide();
  }
  if (!pending.empty()) session.append(entry::Prompt{join(pending, "\n")});
  record_conversation(settings, session);
}

// As the message of a new conversation, which the user finds in their list.
void list_unanswered(const Settings& settings, const std::string& id, std::vector<std::string> pending) {
  Database store = open_store();
  Conversation session(store);
  const std::string asked = open_ended(session, id, pending);
  if (!asked.empty()) pending.insert(pending.begin(), asked);
  const std::string listed_id = "unanswered-" + id.substr(id.find('-') + 1);
  if (pending.empty() || last_entry_id(store, listed_id) != 0) return;
  Conversation listed(store);
  if (find_conversation(store, listed_id)) {
    listed.resume(listed_id);
  } else {
    listed.begin(settings, title_from(pending.front()), listed_id);
  }
  listed.append(entry::Prompt{join(pending, "\n")});
}

}  // namespace

TransientArchive::TransientArchive(const Settings& settings, std::function<void(const std::string&)> warn)
    : settings_(settings), warn_(std::move(warn)), directory_(data_directory() / "edge" / "sessions") {
  std::error_code is_absent;
  for (const fs::directory_entry& left : fs::directory_iterator(directory_, is_absent)) {
    const std::string id = left.path().filename().string();
    if (id.starts_with(kEdgeConversationPrefix)) inherited_.insert(id);
  }
  ended_ = inherited_;
  if (!ended_.empty()) queue_.post([this] { archive_ended(); });
}

std::string TransientArchive::begin() {
  std::string id = std::string(kEdgeConversationPrefix) + random_id(12);
  private_directory(directory_.parent_path());
  open_for_append(private_directory(directory_) / id);
  return id;
}

void TransientArchive::keep_pending(const std::string& id, const std::vector<std::string>& texts) {
  replace_file(directory_ / id, dump(Json(texts)));
}

void TransientArchive::end(const std::string& id, std::unique_ptr<Agent> agent, bool is_remembered) {
  try {
    const bool has_history = agent && !agent->conversation().id.empty();
    if (agent) agent->release();
    if (!is_remembered || (!has_history && fs::is_empty(directory_ / id))) return erase(id);
  } catch (const std::exception& error) {
    return warn_(error.what());
  }
  const std::scoped_lock lock(mutex_);
  ended_.insert(id);
  last_agent_.swap(agent);
  queue_.post([this] { archive_ended(); });
}

void TransientArchive::erase(const std::string& id) {
  if (find_conversation(id)) delete_conversation(id);
  fs::remove(directory_ / id);
}

// The file stays empty until the user speaks.
void TransientArchive::save_unanswered(const std::string& id) {
  const auto text = read_file_head(directory_ / id, std::numeric_limits<std::size_t>::max());
  const Json kept = parse_json(text.value_or("")).value_or(Json());
  if (!kept.is_array()) return;
  std::vector<std::string> pending;
  for (const Json& words : kept) pending.push_back(text_or_json(words));
  if (settings_.memory.enabled) {
    try {
      return remember_unanswered(settings_, id, pending);
    } catch (const Error& error) {
      warn_(error.what());
    }
  }
  if (inherited_.contains(id)) list_unanswered(settings_, id, pending);
}

void TransientArchive::archive_ended() {
  std::unique_lock lock(mutex_);
  const std::set<std::string> ids = std::exchange(ended_, {});
  std::unique_ptr<Agent> agent = std::move(last_agent_);
  lock.unlock();
  for (const std::string& id : ids) {  // All first, since a summary may take long.
    if (!stop_.stop_requested()) save_unanswered(id);
  }
  for (const std::string& id : ids) {
    if (stop_.stop_requested()) return;
    try {
      summarize_into_memory(settings_, {}, stop_.get_token(), id);
    } catch (const Cancelled&) {
      return;
    } catch (const Error& error) {
      // Memory has the turns themselves, so nothing more is needed of the conversation.
      warn_(fmt::format("The summary of an edge session is left to the nightly one. {}", error.what()));
    }
    erase(id);
  }
  agent.reset();
  trim_heap();
}

}  // namespace automata
