#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

enum class Emotion { neutral, happy, sad, angry, surprised, thinking };

/// As the protocol spells it: "Happy".
std::string_view name_of(Emotion emotion);

/// A position in a reply. The less likely the place, the more exact the mark must be.
enum class MarkPlace { start, between_sentences, in_sentence, after_name };

/// Begins the id of an edge session's conversation, which is the one kind whose replies carry emotion marks.
inline constexpr std::string_view kEdgeConversationPrefix = "edge-";

/// Strips the emotion marks from a streamed reply. Buffers only text that could still become a mark.
class MarkFilter {
 public:
  std::string feed(std::string_view piece);
  std::string finish();
  /// Filters a complete reply, instead of feed() and finish(). The result is trimmed.
  std::string filter_all(std::string_view reply);

  /// The emotion of the last mark in the first `size` bytes of output, or else of the first mark after them.
  std::optional<Emotion> emotion_within(std::size_t size) const;
  std::optional<Emotion> first_emotion() const { return emotion_within(0); }

 private:
  struct Mark {
    std::size_t offset = 0;
    Emotion emotion = Emotion::neutral;
  };

  std::string pass(bool is_all);
  /// Advances the state. Returns whether the character is kept.
  bool follow(char32_t character);
  void follow_code(char32_t character);

  std::string held_;
  std::size_t given_ = 0;
  std::vector<Mark> marks_;
  MarkPlace place_ = MarkPlace::start;
  bool follows_space_ = true;
  bool drops_spaces_ = false;
  int backticks_in_a_row_ = 0;
  bool is_in_span_ = false;
  bool is_in_fence_ = false;
};

inline std::string without_marks(std::string_view reply) { return MarkFilter().filter_all(reply); }

}  // namespace automata
