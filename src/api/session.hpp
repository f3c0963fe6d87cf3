#pragma once

#include <optional>

#include "agent/history/attached_copies.hpp"
#include "agent/loop/hooks.hpp"
#include "api/toolbox.hpp"
#include "automata/agent.hpp"
#include "launcher/connection.hpp"
#include "memory/agent_memory.hpp"

namespace automata {

/// The parts of an agent, and the order in which a turn uses them.
class Agent::Session {
 public:
  Session(Settings settings, AgentOptions options);

  ModelInfo connect(const std::stop_token& stop);
  Outcome run(const std::string& request, const std::vector<Attachment>& attachments,
              const std::stop_token& stop);
  Outcome retry(const std::stop_token& stop, const RetryOptions& options);
  std::optional<UndoReport> undo(std::int64_t turn);
  std::optional<UndoReport> redo(std::int64_t turn);
  bool compact(const std::stop_token& stop);
  bool announce(const event::Announcement& said);
  void reset();

  Conversation& conversation() { return conversation_; }
  Inbox& inbox() { return inbox_; }
  /// Null until connect() has succeeded.
  ContextKeeper* context() { return link_ ? &link_->context : nullptr; }

 private:
  struct Link {
    Link(Session& session, Connection connection);
    Fd hold;
    SavedPrompt saved;
    ModelStack model;
    ContextKeeper context;
  };

  struct TurnInput {
    entry::Prompt prompt;
    std::vector<std::string> corrections;
    bool is_retry = false;
  };
  /// Called once the model is connected and the working directory open.
  using Asking = std::function<TurnInput()>;

  ToolKit kit();
  Taint taint();
  void offer_tools();
  TurnParts parts();
  void take_conversation();
  void enter_conversation();
  void begin_conversation(const std::string& title);
  void close_last_turn();
  void require_last_turn(std::int64_t turn) const;
  UndoReport undo_last_turn();
  Outcome take_turn(const std::function<void()>& check, const Asking& asking, const std::stop_token& stop);
  FilesPreface begin_turn(const Asking& asking, const std::stop_token& stop);
  TurnInput take_back_request(const RetryOptions& options);
  void settle_directory(const std::stop_token& stop);
  std::string work(FilesPreface preface, const std::stop_token& stop);
  void end_turn(Outcome& outcome);

  Settings settings_;
  std::string wanted_id_;  ///< Empty for a random one.
  bool is_background_;
  bool is_listed_;
  bool images_pass_;
  std::string said_;  ///< Of the reply under way, which is kept if the person interrupts it.
  Listener notify_;
  Approver approve_;
  Database store_;
  Conversation conversation_;
  Workspace workspace_;
  Journal journal_;
  AgentMemory memory_;
  Toolbox toolbox_;
  Gate gate_;
  Inbox inbox_;
  AttachedCopies copies_;
  std::optional<Link> link_;
};

}  // namespace automata
