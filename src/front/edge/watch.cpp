#include "front/edge/watch.hpp"

#include <algorithm>

#include "automata/error.hpp"

namespace automata::edge {

bool Watch::takes(std::string_view frame) {
  if (scene_ && from_now() < std::max(next_look_.load(), talk_is_over_.load())) return false;
  std::optional<Scene> seen = Scene::of(frame);
  if (!seen)
    throw UsageError("The frame for watching is a broken or cut-off file. Send a whole JPEG or PNG.");
  const bool is_first = !scene_;
  if (seen->is_dark() || (!is_first && !seen->differs_from(*scene_))) return false;
  scene_ = std::move(seen);
  note_look();
  return !is_first;
}

void Watch::note_talk() {
  constexpr std::chrono::seconds kPauseInTalk(30);
  talk_is_over_ = from_now(std::min(every_, kPauseInTalk));
}

}  // namespace automata::edge
