#include "front/edge/archive.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "base/mark_filter.hpp"
#include "base/text.hpp"
#include "front/edge/unanswered.hpp"
#include "media/file_kind.hpp"
#include "memory/summarize.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/heap.hpp"

namespace automata::edge {

Archive::Archive(const Settings& settings, Log log)
    : settings_(settings), log_(std::move(log)), directory_(data_directory() / "edge"), lane_(log_) {
  std::error_code is_absent;
  for (const fs::directory_entry& left : fs::directory_iterator(directory_ / "sessions", is_absent)) {
    const std::string id = left.path().filename().string();
    if (id.starts_with(kEdgeConversationPrefix)) inherited_.insert(id);
  }
  ended_ = inherited_;
  if (!ended_.empty()) lane_.post([this] { settle_ended(); });
}

std::string Archive::begin() {
  std::string id = std::string(kEdgeConversationPrefix) + random_id(12);
  open_for_append(private_directory(private_directory(directory_) / "sessions") / id);
  return id;
}

void Archive::keep_waiting(const std::string& id, const std::vector<std::string>& words) {
  replace_file(directory_ / "sessions" / id, dump(Json(words)));
}

void Archive::end(const std::string& id, std::unique_ptr<Agent> agent) {
  const bool has_history = agent && !agent->conversation().id.empty();
  if (!has_history && fs::is_empty(directory_ / "sessions" / id)) return discard(id);
  if (agent) agent->release();
  const std::lock_guard lock(mutex_);
  ended_.insert(id);
  last_agent_.swap(agent);
  lane_.post([this] { settle_ended(); });
}

void Archive::discard(const std::string& id) {
  if (find_conversation(id)) delete_conversation(id);
  fs::remove(directory_ / "sessions" / id);
}

// The file stays empty until the person speaks, and so always for a look.
void Archive::save_unanswered(const std::string& id) {
  const auto text = read_file_head(directory_ / "sessions" / id, std::numeric_limits<std::size_t>::max());
  const Json kept = parse_json(text.value_or("")).value_or(Json());
  if (!kept.is_array()) return;
  std::vector<std::string> waiting;
  for (const Json& words : kept) waiting.push_back(text_or_json(words));
  if (settings_.memory.enabled) {
    try {
      return remember_unanswered(settings_, id, waiting);
    } catch (const Error& error) {
      log_(error.what());
    }
  }
  if (inherited_.contains(id)) list_unanswered(settings_, id, waiting);
}

void Archive::settle_ended() {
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
      log_(fmt::format("The summary of an edge session is left to the nightly one. {}", error.what()));
    }
    discard(id);
  }
  agent.reset();
  give_back_free_memory();
}

void Archive::keep_media(std::string_view file) const {
  if (!settings_.edge.keep_media) return;
  const FileKind kind = kind_of(file);
  const std::string name = fmt::format(
      "{}_{}.{}", format_time("%Y-%m-%d_%H%M%S", std::chrono::system_clock::now(), settings_.timezone),
      random_id(4), kind.is_image() ? ascii_lower(kind.format) : "wav");
  try {
    replace_file(private_directory(private_directory(directory_) / "media") / name, file);
  } catch (const Error& error) {
    log_(error.what());
  }
}

}  // namespace automata::edge
