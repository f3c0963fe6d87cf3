#include "speech/synthesizers.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "base/text.hpp"

namespace automata {

std::shared_ptr<SpeechService> voice_service(const std::string& name) {
  return std::make_shared<SpeechService>(name, "Start it, or correct `tts_url` under [speech].");
}

Sound sound_in(const SpeechService& service, HttpResponse response) {
  const std::string body = service.body_of(std::move(response));
  try {
    return decode_wav(body);
  } catch (const UsageError&) {
    service.fail("sent no usable WAV. Check that `tts_engine` and `tts_url` under [speech] fit it.");
  }
}

Synthesizer openai_synthesizer(const SpeechSettings& settings) {
  return [settings, service = voice_service("The text-to-speech server")](const std::string& text,
                                                                          const std::stop_token& stop) {
    Json body = {{"model", settings.tts_model.empty() ? "tts-1" : settings.tts_model},
                 {"input", text},
                 {"voice", settings.voice.empty() ? "alloy" : settings.voice},
                 {"response_format", "wav"}};
    if (settings.speed != 1) body["speed"] = settings.speed;
    const HttpRequest request{.url = settings.tts_url, .json = dump(body), .bearer = speech_key(settings)};
    return sound_in(*service, service->send(request, kSynthesisLimit, stop));
  };
}

Synthesizer piper_synthesizer(const SpeechSettings& settings) {
  const std::string root = settings.tts_url.empty() ? "http://127.0.0.1:5000" : settings.tts_url;
  return [settings, root, route = std::string("/synthesize"), service = voice_service("Piper")](
             const std::string& text, const std::stop_token& stop) mutable {
    Json body = {{"text", text}};
    if (const auto speaker = whole_number(settings.voice)) {
      body["speaker_id"] = *speaker;
    } else if (!settings.voice.empty()) {
      body["voice"] = settings.voice;
    }
    if (settings.speed != 1) body["length_scale"] = 1 / settings.speed;
    const auto post = [&] { return service->send({root + route, dump(body)}, kSynthesisLimit, stop); };
    HttpResponse response = post();
    if (response.status == 404 || response.status == 405) {  // Before 1.5 its route was the root.
      route = route == "/" ? "/synthesize" : "/";
      response = post();
    }
    return sound_in(*service, std::move(response));
  };
}

}  // namespace automata
