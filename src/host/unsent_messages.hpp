#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "automata/session.hpp"

namespace automata {

/// A session's messages that were refused or stopped. Only the user discards one. They are saved in a file,
/// with those that still wait, so that no accepted message is lost with the process.
class UnsentMessages {
 public:
  /// Held in memory only.
  UnsentMessages() = default;
  /// Loads what an earlier process has saved.
  UnsentMessages(const std::string& conversation, const std::string& profile,
                 const std::filesystem::path& workdir);

  const std::optional<RefusedMessage>& refused() const { return refused_; }
  const std::vector<UserMessage>& set_aside() const { return set_aside_; }

  /// Its message is joined to one that was refused just before.
  void refuse(RefusedMessage refusal);
  void add(UserMessage message);
  void set_refused_aside();
  void drop_repeats_of(const UserMessage& message);
  void clear();

  // Each throws NotFound.
  UserMessage& find(const std::string& id);
  UserMessage take(const std::string& id);

  /// Replaces the file, if anything has changed. Throws Error.
  void save(std::vector<const UserMessage*> waiting);

 private:
  std::optional<RefusedMessage> refused_;
  std::vector<UserMessage> set_aside_;
  Json header_;  ///< Of the file; null if there is none.
  Json saved_;   ///< The file's messages, without the bytes of attachments.
};

/// Without the bytes of its attachments.
UserMessage outline_of(const UserMessage& message);

/// Empty unless messages are saved for the conversation.
std::optional<std::string> profile_of_unsent(const std::string& conversation);

/// The conversations for which hosts of that `workdir` have saved messages, stored ones too.
std::vector<ConversationInfo> conversations_with_unsent(const std::filesystem::path& workdir);

void discard_unsent(const std::string& conversation);

}  // namespace automata
