#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <string>

#include "os/clock.hpp"
#include "speech/speech.hpp"

namespace automata::edge {

using Instant = std::chrono::steady_clock::time_point;

inline Instant from_now(Seconds span = {}) {
  return std::chrono::steady_clock::now() + std::chrono::duration_cast<Instant::duration>(span);
}

/// Words from a microphone, and when they were said.
struct Speech {
  std::string_view words;
  Instant began;
  Instant ended;
};

/// `arrived` is when we got the sound, which is taken to have just ended.
Speech speech_in(const Transcription& heard, const Sound& sound, Instant arrived);

/// What a device's speaker is saying, and until when. For any thread.
class Playback {
 public:
  /// With them, no microphone gets its sound.
  void set_headphones(bool has_headphones);

  void begin_reply();
  void note_sent(std::string_view words, Seconds length);
  /// The device's own word, which counts for more than the audio's length.
  void note_report(bool has_started);
  void note_interruption();

  /// Into the room, and only by the device's own word.
  bool is_sounding() const;
  /// Whether this speaker could be heard at that time, and was saying those words.
  bool is_source_of(const Speech& speech) const;
  /// False if it was stopped first.
  bool wait_until_quiet(const std::stop_token& stop);

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string said_;
  Instant audio_ends_;
  Instant quiet_from_;
  bool has_started_ = false;
  bool is_end_known_ = false;  ///< Rather than worked out from the audio's length.
  bool has_headphones_ = false;
};

}  // namespace automata::edge
