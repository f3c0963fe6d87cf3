#include <fmt/format.h>

#include <array>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "config/code_trust.hpp"
#include "launcher/download/fetch.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "speech/local_speech.hpp"
#include "speech/speech_server.hpp"

namespace automata {
namespace {

constexpr auto kPiperVoices =
    std::to_array<std::string_view>({"en_US-ljspeech-medium", "de_DE-thorsten-medium", "es_ES-davefx-medium",
                                     "fr_FR-siwis-medium", "it_IT-paola-medium", "ko_KR-kss-medium",
                                     "pt_BR-faber-medium", "ru_RU-irina-medium", "zh_CN-huayan-medium"});

// `in_cache` is where the script puts it.
fs::path provided(const fs::path& in_cache, const std::vector<std::string>& what, const Settings& settings,
                  const std::stop_token& stop) {
  fs::path path = cache_directory() / in_cache;
  if (fs::exists(path)) return path;
  if (settings.provision_script.empty()) {
    throw Error(
        fmt::format("There is no {}. `./run speech` gets it, in the directory of local-automata's source.",
                    path.string()));
  }
  return run_provision(settings.provision_script, what, directories_open_to_commands(settings), stop);
}

// On a CPU the large one keeps the user waiting. The small ones are much better at English than at
// anything else.
std::string whisper_model_for(const Settings& settings) {
  if (!settings.speech.stt_model.empty()) return settings.speech.stt_model;
  if (kAppleSilicon) return "large-v3-turbo-q5_0";
  const bool is_english =
      settings.speech.language != "auto" && primary_language(spoken_language(settings)) == "en";
  return is_english ? "base" : "small";
}

fs::path whisper_model_file(const std::string& model, const Settings& settings, const std::stop_token& stop) {
  if (!contains(model, "/") && !model.ends_with(".bin"))
    return provided("models/ggml-" + model + ".bin", {"whisper-model", model}, settings, stop);
  if (read_file_head(model, 4) != "lmgg") {
    throw UsageError(
        fmt::format("{} is no model of whisper.cpp. Name a file such as ggml-small.bin, or a size: tiny, "
                    "base, small or medium.",
                    model));
  }
  return fs::absolute(model);
}

std::string piper_voice_for(const Settings& settings) {
  const std::string& voice = settings.speech.voice;
  if (!voice.empty() && !whole_number(voice)) return voice;
  const std::string start = primary_language(spoken_language(settings)) + "_";
  for (const std::string_view known : kPiperVoices) {
    if (known.starts_with(start)) return std::string(known);
  }
  return "";
}

}  // namespace

SpeechProgram stt_program(const Settings& settings, const std::stop_token& stop) {
  const std::string model = whisper_model_for(settings);
  const fs::path file = whisper_model_file(model, settings, stop);
  const auto installed = find_program_outside("whisper-server", directories_open_to_commands(settings));
  const fs::path server =
      installed ? *installed : provided("whisper/bin/whisper-server", {"whisper"}, settings, stop);
  return {"Whisper " + model, {server, "--model", file}};
}

std::optional<SpeechProgram> tts_program(const Settings& settings, const std::stop_token& stop) {
  const auto program_in = [&](const std::string& directory) {
    return provided(directory + "/bin/piper-server", {directory}, settings, stop);
  };
  const std::string voice = piper_voice_for(settings);
  if (!voice.empty()) {
    const fs::path file = provided("models/" + voice + ".onnx", {"voice", voice}, settings, stop);
    return {
        {"Piper " + voice, {program_in(voice.starts_with("ja_") ? "piper-ja" : "piper"), "--model", file}}};
  }
  if (primary_language(spoken_language(settings)) != "ja") return std::nullopt;
  // Piper reads Japanese with it, and it has a voice of its own that needs no download from the hub.
  return {{"Open JTalk", {program_in("piper-ja").replace_filename("open-jtalk-server")}}};
}

}  // namespace automata
