#include "speech/local_speech.hpp"

#include "automata/error.hpp"
#include "base/json.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

fs::path speech_file(const std::string& extension) {
  return data_directory() / "servers" / ("speech" + extension);
}

}  // namespace

LocalSpeech running_local_speech() {
  const auto notes = read_file_head(speech_file(".json"), 4096);
  // Not is_locked, which takes milliseconds to be sure, while the user waits for an answer.
  if (!notes || try_lock(speech_file(".lock"))) return {};
  const Json serving = parse_json(*notes).value_or(Json());
  return {text_at(serving, "stt_url"), text_at(serving, "tts_url")};
}

LocalSpeechClaim::LocalSpeechClaim() {
  private_directory(data_directory());
  private_directory(speech_file("").parent_path());
  // running_local_speech() in another process holds the lock briefly.
  lock_ = wait_for_lock(speech_file(".lock"), {}, Seconds(0.1));
  if (!lock_) throw Error("`local-automata speech` is running already. Use that one, or stop it first.");
  announce({});
}

void LocalSpeechClaim::announce(const LocalSpeech& serving) const {
  replace_file(speech_file(".json"), dump({{"stt_url", serving.stt_url}, {"tts_url", serving.tts_url}}));
}

bool wants_local_voice(const SpeechSettings& settings) {
  return settings.tts_url.empty() && (settings.tts_engine.empty() || settings.tts_engine == "piper");
}

std::string spoken_language(const Settings& settings) {
  const std::string& set = settings.speech.language;
  return set.empty() || set == "auto" ? settings.language : set;
}

std::string primary_language(const std::string& code) { return code.substr(0, code.find('-')); }

}  // namespace automata
