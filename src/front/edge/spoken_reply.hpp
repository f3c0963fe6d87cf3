#pragma once

#include <atomic>

#include "automata/events.hpp"
#include "base/emotion.hpp"
#include "front/edge/shared_state.hpp"
#include "os/job_queue.hpp"
#include "speech/speech.hpp"

namespace automata::edge {

/// One reply on its way to a device. Each sentence is voiced, on a thread of its own, as soon as it is
/// written. A streaming device gets it at once; a plain one gets the last step's sentences in one WAV.
class SpokenReply {
 public:
  SpokenReply(DeviceIo& io, Voice& voice, const std::string& language, Log log, std::stop_token stop);

  /// Takes the events of a turn.
  void follow(const Event& event);
  /// Waits for the voice, and sends the `agent_response`.
  void finish(const Outcome& outcome);

  /// In place of those two, for what the assistant says unasked.
  void say_unasked(std::string_view text, Emotion emotion);

 private:
  void queue(std::vector<Sentence> sentences);
  void end_step();
  void start_over();
  Json response_to(const Outcome& outcome);

  // These run in the queue.
  void deliver(const Sentence& sentence, Emotion emotion);
  std::optional<Sound> sound_of(const std::string& words);

  DeviceIo& io_;
  Voice& voice_;
  const std::stop_token stop_;
  const bool streams_;

  MarkFilter marks_;
  SentenceStream sentences_;
  std::size_t queued_bytes_ = 0;  ///< Of this step.
  Emotion emotion_ = Emotion::neutral;
  std::string gap_;             ///< White space that waits for the next sentence.
  std::atomic<int> draft_ = 0;  ///< Sentences of an earlier one are dropped.

  // The queue's, until it has finished.
  struct Delivered {
    std::string text;
    std::string spoken;
    std::vector<Sound> sounds;
    std::size_t audio_bytes = 0;
    std::string voice_error;
  } delivered_;
  JobQueue queue_;
};

}  // namespace automata::edge
