#include <fmt/format.h>

#include "launcher/engine.hpp"
#include "os/files.hpp"
#include "os/process/process.hpp"
#include "os/process/sandbox.hpp"
#include "speech/local_speech.hpp"
#include "speech/synthesizers.hpp"

namespace automata {
namespace {

constexpr double kEspeakWordsAMinute = 175;
constexpr std::size_t kLargestEspeakOutput = std::size_t{16} << 20;

std::string output_of_espeak(const std::vector<std::string>& argv, const std::string& text,
                             const std::stop_token& stop) {
  Pipe input;
  write_all(input.write_end.get(), text, "espeak-ng");  // A Voice takes less than a pipe holds.
  input.write_end = {};
  const Fd nowhere = open_for_append("/dev/null");
  std::string wav;
  const RunResult run = run_process(
      {.argv = argv, .input = input.read_end.get(), .errors = nowhere.get()}, {kSynthesisLimit, stop},
      [&](std::string_view piece) { return wav.append(piece).size() <= kLargestEspeakOutput; });
  if (run.end == RunResult::End::cancelled) throw Cancelled();
  return run.succeeded() ? wav : "";
}

}  // namespace

Synthesizer espeak_synthesizer(const Settings& settings) {
  const auto program = find_program_outside("espeak-ng", directories_open_to_commands(settings));
  if (!program) return {};
  // When it only stands in, `voice` is meant for another engine.
  const SpeechSettings& speech = settings.speech;
  const bool has_own_voice = speech.tts_engine == "espeak-ng" && !speech.voice.empty();
  const std::string voice = has_own_voice ? speech.voice : spoken_language(settings);
  const std::string pace = fmt::format("{:.0f}", kEspeakWordsAMinute * speech.speed);
  return [=](const std::string& text, const std::stop_token& stop) {
    const std::string wav =
        output_of_espeak({*program, "--stdin", "--stdout", "-b", "1", "-s", pace, "-v", voice}, text, stop);
    if (wav.empty()) {
      throw Error(fmt::format(
          R"(espeak-ng failed with the voice "{}". Set `voice` under [speech] to one of `espeak-ng --voices`.)",
          voice));
    }
    return decode_wav(wav);
  };
}

}  // namespace automata
