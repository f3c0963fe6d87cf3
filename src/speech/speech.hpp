#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "automata/settings.hpp"
#include "os/clock.hpp"

// Hearing and speaking. Failures are an Error that names the cause and the remedy, or Cancelled.
namespace automata {

/// One channel, from -1 to 1.
struct Sound {
  std::vector<float> samples;
  int rate = 16000;
  Seconds length() const { return Seconds(static_cast<double>(samples.size()) / rate); }
};

/// Throws UsageError for what is no WAV, or is too long.
Sound decode_wav(std::string_view bytes);
/// At 16 bits.
std::string encode_wav(const Sound& sound);
/// One after another, at the rate of the first.
Sound join_sounds(const std::vector<Sound>& sounds);

struct Heard {
  std::string words;     ///< Empty if nobody spoke.
  std::string left_out;  ///< What the server gave besides, and is known to make up.
  // Of the speech, from the start of the sound.
  Seconds begins{0};
  Seconds ends{0};
};

/// Speech to text. For one thread at a time; it keeps its connection.
class Ear {
 public:
  explicit Ear(const Settings& settings);
  ~Ear();

  /// Silence and steady noise never reach the server.
  Heard hear(const Sound& sound, const std::stop_token& stop);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Text to speech. For one thread at a time; it keeps its connection.
class Voice {
 public:
  explicit Voice(const Settings& settings);
  ~Voice();

  /// Takes a Sentence's `spoken`. Nothing if no engine is set and espeak-ng is not installed.
  std::optional<Sound> say(const std::string& text, const std::stop_token& stop);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Sentence {
  std::string shown;   ///< As it was written. Those of one reply add up to all of it.
  std::string spoken;  ///< Without Markdown, URLs, code, emoji or reasoning. It may be empty.
};

/// Cuts a reply into sentences as it arrives, each as soon as its end is sure.
class SentenceStream {
 public:
  /// `language` is that of the words which stand in for code.
  explicit SentenceStream(const std::string& language);
  ~SentenceStream();

  std::vector<Sentence> feed(std::string_view piece);
  /// The rest. It can then take another reply.
  std::vector<Sentence> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether what was heard is our own voice, saying `said` or a part of it.
bool is_echo_of(std::string_view heard, std::string_view said);

}  // namespace automata
