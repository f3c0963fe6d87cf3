#pragma once

#include <optional>

#include "speech/speech.hpp"

namespace automata {

/// What may be somebody speaking.
struct Utterance {
  Sound sound;          ///< At 16 kHz, without long silence at its ends, and amplified if it was quiet.
  Seconds sounding{0};  ///< From its first syllable to its last.
  bool has_pitch = false;
  Seconds begins{0};  ///< Its first syllable, in the sound that was given.
};

/// Nothing for silence, steady noise or a click. It goes by contrast and not by loudness, and in doubt
/// lets the sound through.
std::optional<Utterance> find_utterance(const Sound& sound);

}  // namespace automata
