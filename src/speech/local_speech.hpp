#pragma once

#include <string>

#include "automata/settings.hpp"
#include "os/fd.hpp"

// How the daemon finds the servers of `local-automata speech`, whichever of the two starts first.
namespace automata {

/// A URL is empty for a server that is not running.
struct LocalSpeech {
  std::string stt_url;
  std::string tts_url;  ///< It takes Piper's requests.
};

LocalSpeech running_local_speech();

/// The lock on serving speech for this data directory. The announced URLs are valid while it is held.
class LocalSpeechClaim {
 public:
  /// Throws Error if another process has it.
  LocalSpeechClaim();
  void announce(const LocalSpeech& serving) const;

 private:
  Fd lock_;
};

/// Whether the settings leave the voice to that command.
bool wants_local_voice(const SpeechSettings& settings);

/// A code such as "ja" or "en-gb", and never "auto".
std::string spoken_language(const Settings& settings);

/// Without a region.
std::string primary_language(const std::string& code);

}  // namespace automata
