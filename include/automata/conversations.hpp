#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "automata/settings.hpp"

namespace automata {

struct ConversationInfo {
  std::string id;  ///< Empty until the first turn.
  std::string title;
  std::filesystem::path folder;
  std::chrono::system_clock::time_point updated;
  std::string profile;
  std::string excerpt;  ///< After a search: the words around the match, unless the title has it.
};

/// The stored conversations of these settings' `workdir` and profile, the latest first. Throws Error.
std::vector<ConversationInfo> list_conversations(const Settings& settings, int limit = 20);

/// As list_conversations, but only those whose title or messages hold `text`, whatever its case and width.
std::vector<ConversationInfo> search_conversations(const Settings& settings, const std::string& text,
                                                   int limit = 20);

std::optional<ConversationInfo> find_conversation(const std::string& id);

/// Tells the listener the events of a stored conversation again, each streamed text in one piece, and
/// without what was undone. It may be open elsewhere meanwhile.
void replay_conversation(const std::string& id, const Listener& listener);

/// Its directory keeps its name.
void rename_conversation(const std::string& id, const std::string& title);

/// Erases it from the store, with the copies kept for undo. The files in its directory stay.
/// Throws Error while an agent has it open.
void delete_conversation(const std::string& id);

}  // namespace automata
