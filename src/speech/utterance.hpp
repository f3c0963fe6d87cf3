#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "speech/speech.hpp"

namespace automata {

/// A stretch of sound that may be speech.
struct Utterance {
  Sound sound;          ///< At 16 kHz, without long silence at its ends, and amplified if it was quiet.
  Seconds sounding{0};  ///< From its first syllable to its last.
  bool has_pitch = false;
  Seconds begins{0};  ///< Its first syllable, in the sound that was given.
};

/// Nothing for silence, steady noise or a click. It goes by contrast and not by loudness, and in doubt
/// lets the sound through.
std::optional<Utterance> find_utterance(const Sound& sound);

/// On one line, and without Whisper's known hallucinations. Empty if nothing is left.
std::string filter_transcript(std::string_view transcript, const Utterance& utterance);

/// The sentences of a transcript that filter_transcript removed.
std::string dropped_sentences(std::string_view transcript, std::string_view kept);

}  // namespace automata
