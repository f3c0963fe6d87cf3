#pragma once

#include <optional>
#include <span>
#include <string>

#include "automata/conversations.hpp"
#include "automata/json.hpp"
#include "front/web/room_state.hpp"

namespace automata::web {

/// What a conversation's clients were told is accepted, and no turn has stored yet. It is kept in a file
/// meanwhile, so that it outlives us.
class UnsentPosts {
 public:
  UnsentPosts(std::string conversation, std::string profile, std::filesystem::path workdir);

  /// Replaces what is kept. Throws Error if the disk refuses.
  void keep(std::span<const Post* const> due, std::span<const Post> set_aside);

  struct Left {
    std::string profile;
    Post due;  ///< All of them, as one.
    std::vector<Post> set_aside;
  };
  /// What an earlier process had kept.
  static std::optional<Left> left_in(const std::string& conversation);

  static void discard(const std::string& conversation);

  /// The conversations for which something is kept by servers of that `workdir`, stored ones too.
  static std::vector<ConversationInfo> conversations(const std::filesystem::path& workdir);

 private:
  std::string conversation_;
  std::string profile_;
  std::filesystem::path workdir_;
  Json outline_;  ///< Of what is kept, without the attachments' bytes. Null for nothing.
};

/// Several that could not be sent are offered again as one.
void join_posts(Post& first, Post next);

}  // namespace automata::web
