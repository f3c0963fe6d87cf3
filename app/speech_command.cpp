#include <CLI/CLI.hpp>
#include <memory>

#include "actions.hpp"
#include "front/terminal/serve_speech.hpp"

namespace automata {

void add_speech_command(CLI::App& app, Action& chosen) {
  struct Flags {
    terminal::SpeechPorts ports;
    std::string model;
  };
  const auto flags = std::make_shared<Flags>();
  CLI::App* command =
      app.add_subcommand("speech", "Start local speech to text and text to speech")->fallthrough();
  command->add_option("--model", flags->model, "Whisper's size, such as small, or a model file")
      ->type_name("MODEL");
  command->add_option("--stt-port", flags->ports.stt, "Whisper's port (8768)")
      ->check(CLI::Range(1, 65535).description(""))
      ->type_name("PORT");
  command->add_option("--tts-port", flags->ports.tts, "The voice's port (8769)")
      ->check(CLI::Range(1, 65535).description(""))
      ->type_name("PORT");
  command->callback([&chosen, flags] {
    chosen = [flags](Settings settings, const std::stop_token& stop) {
      if (!flags->model.empty()) settings.speech.stt_model = flags->model;
      return terminal::serve_speech(settings, flags->ports, stop);
    };
  });
}

}  // namespace automata
