#pragma once

#include "automata/daemon.hpp"
#include "front/edge/device_link.hpp"
#include "front/edge/playback.hpp"
#include "speech/local_speech.hpp"

namespace automata::edge {

/// What all devices share. Any thread may use it.
struct SharedState {
  /// Saves an image or a recording, if the settings say so.
  void keep_media(std::string_view file) const;

  Daemon& daemon;
  const Settings settings;
  const Log log;
  /// Asks every device's Playback, since two in one room hear each other.
  const std::function<bool(const Speech&)> is_our_voice;
  const std::string language = primary_language(spoken_language(settings));
  RecentRemarks remarks;
};

}  // namespace automata::edge
