#pragma once

#include <optional>
#include <span>
#include <string>

#include "automata/json.hpp"
#include "web/room_state.hpp"

namespace automata::web {

/// What a conversation's clients were told is accepted, and no turn has stored yet. It is kept in a file
/// meanwhile, so that it outlives us.
class UnsentPosts {
 public:
  UnsentPosts(std::string conversation, std::string profile);

  /// Replaces what is kept. Throws Error if the disk refuses.
  void keep(std::span<const Post* const> posts);

  struct Left {
    std::string profile;
    Post post;  ///< All of them, as one.
  };
  /// What an earlier process had kept.
  static std::optional<Left> left_in(const std::string& conversation);

 private:
  std::string conversation_;
  std::string profile_;
  Json outline_ = Json::array();  ///< Of what is kept, without the attachments' bytes.
};

/// Several that could not be sent are offered again as one.
void join_posts(Post& first, Post next);

}  // namespace automata::web
