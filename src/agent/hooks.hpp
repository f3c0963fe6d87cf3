#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "agent/turn_loop.hpp"

// The features that take part in a turn. Each object lives for one turn, but for the inbox.
namespace automata {

/// Tells the model, a bounded number of times, what was wrong with a reply that did nothing.
class Nudger : public TurnHook {
 public:
  Nudger(Conversation& conversation, bool enabled, bool has_tools)
      : conversation_(conversation), nudges_left_(enabled ? 2 : 0), has_tools_(has_tools) {}
  void after_step(const Reply& reply) override;

 private:
  bool nudge(std::string_view note);

  Conversation& conversation_;
  int nudges_left_;
  bool has_tools_;
};

/// Whether a reply ends by saying what the model is about to do.
bool announces_work(std::string_view text);

/// Warns of a call that keeps giving the same result, and then stops the turn.
class LoopGuard : public TurnHook {
 public:
  explicit LoopGuard(Conversation& conversation) : conversation_(conversation) {}
  void before_step(StepGuide& guide) override;
  void after_step(const Reply& reply) override;

 private:
  Conversation& conversation_;
  std::map<std::size_t, int> counts_;
  std::vector<std::string> barred_;
};

/// Holds a grammar to the files that exist.
class FileGuide : public TurnHook {
 public:
  explicit FileGuide(const Workspace& workspace) : workspace_(workspace) {}
  void before_step(StepGuide& guide) override;

 private:
  const Workspace& workspace_;
};

/// What the person types during a turn. Safe to fill from any thread.
class Inbox {
 public:
  void add(std::string message);
  std::vector<std::string> take();

 private:
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

class Steering : public TurnHook {
 public:
  Steering(Conversation& conversation, Inbox& inbox, Listener notify)
      : conversation_(conversation), inbox_(inbox), notify_(std::move(notify)) {}
  void after_step(const Reply& reply) override;

 private:
  Conversation& conversation_;
  Inbox& inbox_;
  Listener notify_;
};

}  // namespace automata
