#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "automata/settings.hpp"

namespace automata {

struct ConversationInfo {
  std::string id;  ///< Empty until the first turn.
  std::string title;
  std::filesystem::path folder;
  std::chrono::system_clock::time_point updated;
};

/// The stored conversations of these settings' `workdir` and profile, the latest first. Throws Error.
std::vector<ConversationInfo> list_conversations(const Settings& settings, int limit = 20);

}  // namespace automata
