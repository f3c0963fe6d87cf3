#pragma once

#include "front/edge/archive.hpp"
#include "front/edge/playback.hpp"
#include "front/edge/remarks.hpp"
#include "speech/local_speech.hpp"

namespace automata::edge {

/// What all devices share. Any thread may use it.
struct SharedState {
  const Settings settings;
  const Log log;
  const Listener trace;
  /// Asks every device's Playback, since two in one room hear each other.
  const std::function<bool(const Speech&)> is_our_voice;
  const std::string language = primary_language(spoken_language(settings));
  Remarks remarks;
  Archive archive{settings, log};
};

}  // namespace automata::edge
