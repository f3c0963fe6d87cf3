#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "api/doctor_checks.hpp"
#include "automata/error.hpp"
#include "speech/local_speech.hpp"
#include "speech/utterance.hpp"

namespace automata {
namespace {

// For want of a spoken word. It gets past the gate on speech, but Whisper puzzles over it for long.
Sound test_tone() {
  Sound note{std::vector<float>(8000)};
  for (std::size_t at = 0; at < note.samples.size(); ++at)
    note.samples[at] = 0.3F * std::sin(static_cast<float>(at) * std::numbers::pi_v<float> / 40);
  return note;
}

Finding voice_finding(const Settings& settings, std::optional<Sound>& said, const std::stop_token& stop) {
  const SpeechSettings& speech = settings.speech;
  if (speech.tts_engine == "none") return {Finding::Level::ok, "voice", "none, as the settings say"};
  const bool is_japanese = primary_language(spoken_language(settings)) == "ja";
  said = Voice(settings).say(is_japanese ? "こんにちは。" : "Hello.", stop);
  if (said && wants_local_voice(speech) && !running_local_speech().tts_url.empty())
    return {Finding::Level::ok, "voice", "that of `local-automata speech`"};
  if (said && !speech.tts_engine.empty()) return {Finding::Level::ok, "voice", speech.tts_engine};
  const char* fault =
      is_japanese ? "Only espeak-ng, which cannot read kanji." : "Only espeak-ng, which sounds like a robot.";
  return {Finding::Level::warning, "voice", said ? fault : "There is none, so devices get text only.",
          "Run `local-automata speech`, or set `tts_engine` under [speech]."};
}

Finding hearing_finding(const Settings& settings, const Sound& sound, const std::stop_token& stop) {
  const Stopwatch running;
  Transcriber(settings).transcribe(sound, stop);
  return {Finding::Level::ok, "hearing", fmt::format("answers in {:.1f} s", running.elapsed().count())};
}

Finding unless_it_fails(const char* topic, const std::function<Finding()>& check) {
  try {
    return check();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    return {Finding::Level::problem, topic, "It does not work.", error.what()};
  }
}

}  // namespace

void check_speech(const Settings& settings, const Report& report, const std::stop_token& stop) {
  std::optional<Sound> said;
  report(unless_it_fails("voice", [&] { return voice_finding(settings, said, stop); }));
  const Sound sound = said && find_utterance(*said) ? *said : test_tone();
  report(unless_it_fails("hearing", [&] { return hearing_finding(settings, sound, stop); }));
}

}  // namespace automata
