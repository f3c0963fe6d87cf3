#pragma once

#include <memory>
#include <set>
#include <vector>

#include "automata/agent.hpp"
#include "front/edge/lane.hpp"

namespace automata::edge {

/// What is left of sessions. A conversation that has ended is summarised into long-term memory, and erased.
/// Until then a file bears its name, so the next daemon finishes what a stopped or killed one has left.
class Archive {
 public:
  Archive(const Settings& settings, Log log);
  ~Archive() { stop(); }
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  /// The id for a new conversation.
  std::string begin();
  /// What the person has said that its history does not have yet. Replaces what was kept before.
  void keep_waiting(const std::string& id, const std::vector<std::string>& words);
  /// Does not wait. The agent is kept meanwhile, since a model server that was started for it goes with it.
  void end(const std::string& id, std::unique_ptr<Agent> agent);
  /// For one that memory has no part in. No agent may have it open.
  void discard(const std::string& id);

  /// Saves an image or a recording, if the settings say so.
  void keep_media(std::string_view file) const;

  /// Leaves what is unfinished, or ends later, to the next daemon.
  void stop() { stop_.request_stop(); }

 private:
  void settle_ended();
  void save_unanswered(const std::string& id);

  const Settings& settings_;
  const Log log_;
  const std::filesystem::path directory_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::set<std::string> inherited_;  ///< From an earlier daemon.
  std::set<std::string> ended_;
  std::unique_ptr<Agent> last_agent_;
  Lane lane_;
};

}  // namespace automata::edge
