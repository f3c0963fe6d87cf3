#pragma once

#include <optional>
#include <string>
#include <vector>

#include "automata/attachment.hpp"
#include "automata/events.hpp"

namespace automata::web {

/// What the person sends.
struct Post {
  std::string text;
  std::vector<Attachment> attachments;

  bool is_empty() const { return text.empty() && attachments.empty(); }
};

/// One that failed before its turn began. It is not in the conversation, and is kept for another try.
struct RefusedPost {
  Post post;
  std::string reason;
  bool no_server = false;
};

struct OpenQuestion {
  std::string id;
  Question question;
  std::optional<bool> answer;
};

// The parts of the `state` event.
Json state_json(const Post& post);
Json state_json(const std::optional<RefusedPost>& refused);
Json state_json(const std::optional<OpenQuestion>& open);

}  // namespace automata::web
