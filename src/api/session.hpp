#pragma once

#include <optional>

#include "agent/attached_copies.hpp"
#include "agent/hooks.hpp"
#include "api/toolbox.hpp"
#include "automata/agent.hpp"
#include "launcher/connection.hpp"

namespace automata {

/// The parts of an agent, and the order in which a turn uses them.
class Agent::Session {
 public:
  Session(Settings settings, AgentOptions options);

  ModelInfo connect(const std::stop_token& stop);
  Outcome run(const std::string& request, const std::vector<Attachment>& attachments,
              const std::stop_token& stop);
  std::optional<UndoReport> undo();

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

  void offer_tools();
  TurnParts parts();
  void close_last_turn();
  FilesPreface begin_turn(const std::string& request, const std::vector<Attachment>& attachments,
                          const std::stop_token& stop);
  void settle_folder(const std::stop_token& stop);
  std::string work(FilesPreface preface, const std::stop_token& stop);
  void end_turn(Outcome& outcome);

  Settings settings_;
  std::string said_;  ///< Of the reply under way, which is kept if the person interrupts it.
  Listener notify_;
  Approver approve_;
  Database store_;
  Conversation conversation_;
  Workspace workspace_;
  Journal journal_;
  Toolbox toolbox_;
  Gate gate_;
  Inbox inbox_;
  AttachedCopies copies_;
  std::optional<Link> link_;
};

}  // namespace automata
