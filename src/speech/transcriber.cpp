#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/client/server_errors.hpp"
#include "speech/local_speech.hpp"
#include "speech/speech.hpp"
#include "speech/utterance.hpp"

namespace automata {
namespace {

constexpr auto kStartTranscriber = "Run `local-automata speech`, or set `stt_url` under [speech].";
constexpr std::size_t kMaxTranscript = std::size_t{32} << 10;

// Whisper reads 30 s, in 1500 positions, however short the sound. Fewer are faster, but with too few, or no
// silence after the speech, it repeats itself. 0 is all of them.
int audio_context_for(Seconds length) {
  const int positions = 64 * static_cast<int>(std::ceil((length.count() + 3) * 50 / 64));
  return positions < 1500 ? std::max(positions, 512) : 0;
}

std::string upload_of(Sound sound) {
  // Older versions of whisper.cpp ignore anything under a second.
  sound.samples.resize(std::max<std::size_t>(sound.samples.size(), sound.rate + sound.rate / 10));
  return encode_wav(sound);
}

}  // namespace

Transcriber::Transcriber(const Settings& settings)
    : settings_(settings.speech),
      language_(settings_.language == "auto" ? "auto" : primary_language(spoken_language(settings))),
      service_("The speech-to-text server", settings_.stt_url.empty()
                                                ? kStartTranscriber
                                                : "Start it, or correct `stt_url` under [speech].") {}

HttpRequest Transcriber::request_for(const Sound& sound) {
  HttpRequest request{.url = settings_.stt_url.empty() ? running_local_speech().stt_url : settings_.stt_url};
  if (request.url.empty()) throw Error(fmt::format("Nothing turns speech into text. {}", kStartTranscriber));
  if (!settings_.stt_url.empty()) request.bearer = speech_key(settings_);
  // It may have been moved to OpenAI's route, in which case its first response identifies it.
  is_whisper_cpp_ = is_whisper_cpp_ || request.url.ends_with("/inference");
  request.on_headers = [this](int /*status*/, const HttpHeaders& headers) {
    is_whisper_cpp_ = is_whisper_cpp_ || header_in(headers, "server") == "whisper.cpp";
  };
  request.form = {{"response_format", "json"}};
  if (is_whisper_cpp_ || language_ != "auto") request.form.push_back({"language", language_});
  if (is_whisper_cpp_) {
    request.form.push_back({"audio_ctx", fmt::to_string(audio_context_for(sound.length()))});
  } else {
    request.form.push_back({"model", settings_.stt_model.empty() ? "whisper-1" : settings_.stt_model});
  }
  request.form.push_back({"file", upload_of(sound), "speech.wav", "audio/wav"});
  return request;
}

std::string Transcriber::transcript_in(const std::string& body) const {
  const Json answer = parse_json(body).value_or(Json());
  if (!member(answer, "error").is_null())  // whisper.cpp has sent these with status 200.
    service_.fail(fmt::format("failed ({}). Check its log.", utf8_head(error_message(body), 200)));
  if (!member(answer, "text").is_string())
    service_.fail("sent no transcript. `stt_url` must be the full URL to post audio to.");
  const std::string text(utf8_head(text_at(answer, "text"), kMaxTranscript));
  // It ends each segment with a line break, even inside a word.
  return is_whisper_cpp_ ? replace_all(text, "\n", "") : text;
}

Transcription Transcriber::transcribe(const Sound& sound, const std::stop_token& stop) {
  const std::optional<Utterance> utterance = find_utterance(sound);
  if (!utterance) return {};
  const Seconds limit = Seconds(60) + 2 * utterance->sound.length();
  const std::string body = service_.body_of(service_.send(request_for(utterance->sound), limit, stop));
  const std::string transcript = transcript_in(body);
  const std::string words = filter_transcript(transcript, *utterance);
  return {words, dropped_sentences(transcript, words), utterance->begins,
          utterance->begins + utterance->sounding};
}

}  // namespace automata
