#pragma once

#include <optional>
#include <string>
#include <vector>

#include "automata/attachment.hpp"
#include "automata/events.hpp"
#include "automata/undo.hpp"

namespace automata::web {

/// What the person sends.
struct Post {
  std::string text;
  std::vector<Attachment> attachments;
  std::string id;  ///< By which clients name it until it has reached the model.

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

// With the files' bytes, as a client sends them.
Json attachments_json(const std::vector<Attachment>& attachments);
Json whole_json(const Post& post);

// The parts of the `state` event.
Json state_json(const Post& post);
Json state_json(const std::optional<RefusedPost>& refused);
Json state_json(const std::optional<OpenQuestion>& open);
Json state_json(const UndoneTurn& undone);
/// Abridged, since it goes out with every change of the state. `action` is "undo", "redo" or "retry".
Json state_json(const UndoReport& report, std::string_view action);

}  // namespace automata::web
