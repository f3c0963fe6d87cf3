#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "speech/speech.hpp"
#include "speech/speech_service.hpp"

// One way to turn text into sound for each `tts_engine`.
namespace automata {

using Synthesizer = std::function<Sound(const std::string& text, const std::stop_token&)>;

Synthesizer openai_synthesizer(const SpeechSettings& settings);
Synthesizer piper_synthesizer(const SpeechSettings& settings);
Synthesizer voicevox_synthesizer(const SpeechSettings& settings);
Synthesizer coeiroink_synthesizer(const SpeechSettings& settings);

/// Empty if it is not installed.
Synthesizer espeak_synthesizer(const Settings& settings);

// The rest is what those with a server share.

inline constexpr Seconds kSynthesisLimit{60};

std::shared_ptr<SpeechService> voice_service(const std::string& name);

Sound sound_in(const SpeechService& service, HttpResponse response);

}  // namespace automata
