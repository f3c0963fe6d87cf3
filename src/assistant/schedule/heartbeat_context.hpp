#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "agent/loop/side_question.hpp"
#include "assistant/notify/channels.hpp"
#include "assistant/schedule/jobs.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"

namespace automata::assistant {

/// Work for an agent that nobody watches.
struct Assignment {
  /// Of a task. Its conversation is kept, and gone on with, for as long as that run is open.
  std::optional<TaskRun> run;
  std::string request;
  int max_steps = 0;
  std::function<ToolResult(const Json& arguments, const AskYesOrNo&)> notify_user;
  /// Called when the turn has ended, unless it was stopped.
  std::function<void(const Outcome&, const AskYesOrNo&)> conclude;
};

/// All through which the heartbeat meets the world, so that tests can replace it.
struct HeartbeatContext {
  Settings settings;
  Clock clock = real_now;
  std::vector<Channel> channels;
  std::function<void(const event::Notice&)> log;
  /// Throws Error if the model cannot be reached, and Cancelled. Any other failure is in the outcome.
  std::function<void(const Assignment&, const std::stop_token&)> run_agent;
  /// Empty with memory off.
  std::function<void(const std::stop_token&)> summarize;

  Locale locale() const { return {settings.language, settings.timezone}; }
  void warn(const std::string& text) const { log({event::Notice::Level::warning, text}); }
};

}  // namespace automata::assistant
