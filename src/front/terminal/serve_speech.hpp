#pragma once

#include <stop_token>

#include "automata/settings.hpp"

namespace automata::terminal {

struct SpeechPorts {
  int stt = 8768;
  int tts = 8769;
};

/// Keeps the speech servers that the settings leave to us running until stopped. Returns the exit status.
int serve_speech(const Settings& settings, SpeechPorts ports, const std::stop_token& stop);

}  // namespace automata::terminal
