#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/client/server_errors.hpp"
#include "speech/local_speech.hpp"
#include "speech/speech.hpp"
#include "speech/speech_service.hpp"
#include "speech/transcript.hpp"
#include "speech/utterance.hpp"

namespace automata {
namespace {

constexpr auto kStartHearing = "Run `local-automata speech`, or set `stt_url` under [speech].";
constexpr std::size_t kLongestTranscript = std::size_t{32} << 10;

// Whisper reads 30 s, in 1500 positions, however short the sound. Fewer are faster, but with too few, or no
// silence after the speech, it repeats itself. 0 is all of them.
int audio_context_for(Seconds length) {
  const int positions = 64 * static_cast<int>(std::ceil((length.count() + 3) * 50 / 64));
  return positions < 1500 ? std::max(positions, 512) : 0;
}

std::string upload_of(Sound sound) {
  // Older versions of whisper.cpp pass over anything under a second.
  sound.samples.resize(std::max<std::size_t>(sound.samples.size(), sound.rate + sound.rate / 10));
  return encode_wav(sound);
}

}  // namespace

struct Ear::State {
  explicit State(const Settings& all)
      : settings(all.speech),
        language(settings.language == "auto" ? "auto" : primary_language(spoken_language(all))),
        service("The speech-to-text server",
                settings.stt_url.empty() ? kStartHearing : "Start it, or correct `stt_url` under [speech].") {
  }

  HttpRequest request_for(const Sound& sound) {
    HttpRequest request{.url = settings.stt_url.empty() ? running_local_speech().stt_url : settings.stt_url};
    if (request.url.empty()) throw Error(fmt::format("Nothing turns speech into text. {}", kStartHearing));
    if (!settings.stt_url.empty()) request.bearer = speech_key(settings);
    // It may have been moved to OpenAI's route, and then gives itself away with its first answer.
    is_whisper_cpp = is_whisper_cpp || request.url.ends_with("/inference");
    request.on_headers = [this](int /*status*/, const HttpHeaders& headers) {
      const auto server = headers.find("server");
      is_whisper_cpp = is_whisper_cpp || (server != headers.end() && server->second == "whisper.cpp");
    };
    request.form = {{"response_format", "json"}};
    if (is_whisper_cpp || language != "auto") request.form.push_back({"language", language});
    if (is_whisper_cpp) {
      request.form.push_back({"audio_ctx", fmt::to_string(audio_context_for(sound.length()))});
    } else {
      request.form.push_back({"model", settings.stt_model.empty() ? "whisper-1" : settings.stt_model});
    }
    request.form.push_back({"file", upload_of(sound), "speech.wav", "audio/wav"});
    return request;
  }

  std::string transcript_in(const std::string& body) const {
    const Json answer = parse_json(body).value_or(Json());
    if (!member(answer, "error").is_null())  // whisper.cpp has sent these with status 200.
      service.fail(fmt::format("failed ({}). Check its log.", utf8_head(error_message(body), 200)));
    if (!member(answer, "text").is_string())
      service.fail("sent no transcript. `stt_url` must be the full URL to post audio to.");
    const std::string text(utf8_head(text_at(answer, "text"), kLongestTranscript));
    // It ends each segment with a line break, even inside a word.
    return is_whisper_cpp ? replace_all(text, "\n", "") : text;
  }

  SpeechSettings settings;
  std::string language;
  SpeechService service;
  bool is_whisper_cpp = false;
};

Ear::Ear(const Settings& settings) : state_(std::make_unique<State>(settings)) {}

Ear::~Ear() = default;

Heard Ear::hear(const Sound& sound, const std::stop_token& stop) {
  const std::optional<Utterance> utterance = find_utterance(sound);
  if (!utterance) return {};
  SpeechService& service = state_->service;
  const Seconds limit = Seconds(60) + 2 * utterance->sound.length();
  const std::string body = service.body_of(service.send(state_->request_for(utterance->sound), limit, stop));
  const std::string transcript = state_->transcript_in(body);
  const std::string words = believable_part(transcript, *utterance);
  return {words, sentences_left_out(transcript, words), utterance->begins,
          utterance->begins + utterance->sounding};
}

}  // namespace automata
