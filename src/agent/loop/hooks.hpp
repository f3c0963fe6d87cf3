#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "agent/loop/side_question.hpp"
#include "agent/loop/turn_loop.hpp"

// The features that take part in a turn. Each object lives for one turn, but for the inbox.
namespace automata {

/// Those of the last reply, in the order of its calls.
std::vector<entry::Result> results_of(const Reply& reply, const Conversation& conversation);

bool wrote_a_file(const entry::Result& result);

class BeforeEachStep : public TurnHook {
 public:
  explicit BeforeEachStep(std::function<void()> work) : work_(std::move(work)) {}
  void before_step(StepGuide& /*guide*/) override { work_(); }

 private:
  std::function<void()> work_;
};

/// Tells the model, a bounded number of times, what was wrong with a reply that did nothing.
class Nudger : public TurnHook {
 public:
  Nudger(Conversation& conversation, bool enabled, bool has_tools, AskYesOrNo ask)
      : conversation_(conversation),
        most_in_a_row_(enabled ? 2 : 0),
        has_tools_(has_tools),
        ask_(std::move(ask)) {}
  void after_step(const Reply& reply) override;

 private:
  bool nudge(std::string_view note);

  Conversation& conversation_;
  int most_in_a_row_;
  int in_a_row_ = 0;
  bool has_tools_;
  AskYesOrNo ask_;
};

/// Whether a reply seems to end by saying what the model is about to do. So does many a translation or draft.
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

/// Tells the model when the Python or JSON that it has written does not parse.
class SyntaxCheck : public TurnHook {
 public:
  SyntaxCheck(Conversation& conversation, const Workspace& workspace)
      : conversation_(conversation), workspace_(workspace) {}
  void after_step(const Reply& reply) override;

 private:
  Conversation& conversation_;
  const Workspace& workspace_;
};

/// A weak model miscopies an address, or takes one from an example. So until a page has been read,
/// `fetch_page` is held to those of the request; a sub-agent that stands in for it gets the request itself.
/// If that asks only what the page says, the answer comes next.
class AddressHold : public TurnHook {
 public:
  AddressHold(const Conversation& conversation, const std::vector<ToolSpec>& tools);
  void before_step(StepGuide& guide) override;

 private:
  const Conversation& conversation_;
  std::vector<std::string> subjects_;
  std::vector<std::string> barred_after_;
};

/// A weak model saves a question as a fact, and searches for what it has just been shown. So `remember` is
/// barred for a bare question, `recall` when memories came with the request, and both right after their use.
/// A question of fact changes no list, reminder or memory, and fetches no page whose address nobody gave.
/// It gets two listings at most, and none at first if memories came with it and it speaks of no list.
class MemoryHold : public TurnHook {
 public:
  explicit MemoryHold(const Conversation& conversation) : conversation_(conversation) {}
  void before_step(StepGuide& guide) override;

 private:
  const Conversation& conversation_;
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
