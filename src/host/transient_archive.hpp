#pragma once

#include <memory>
#include <set>
#include <vector>

#include "automata/agent.hpp"
#include "os/job_queue.hpp"

namespace automata {

/// Summarises ended transient sessions into long-term memory, and erases them. Until then a file bears the
/// session's id, so the next daemon finishes what a stopped or killed one has left.
class TransientArchive {
 public:
  TransientArchive(const Settings& settings, std::function<void(const std::string&)> warn);
  ~TransientArchive() { stop(); }
  TransientArchive(const TransientArchive&) = delete;
  TransientArchive& operator=(const TransientArchive&) = delete;

  /// The id for a new conversation.
  std::string begin();
  void keep_pending(const std::string& id, const std::vector<std::string>& texts);
  /// Neither waits nor throws. The agent is kept meanwhile, since a model server that was started for it
  /// stops with it.
  void end(const std::string& id, std::unique_ptr<Agent> agent, bool is_remembered);

  /// Leaves what is unfinished, or ends later, to the next daemon.
  void stop() { stop_.request_stop(); }

 private:
  void archive_ended();
  void save_unanswered(const std::string& id);
  void erase(const std::string& id);

  const Settings& settings_;
  const std::function<void(const std::string&)> warn_;
  const std::filesystem::path directory_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::set<std::string> inherited_;  ///< From an earlier daemon.
  std::set<std::string> ended_;
  std::unique_ptr<Agent> last_agent_;
  JobQueue queue_{warn_};
};

}  // namespace automata
