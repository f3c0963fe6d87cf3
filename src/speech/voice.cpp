#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/code_trust.hpp"
#include "net/url.hpp"
#include "os/environment.hpp"
#include "os/process/process.hpp"
#include "speech/local_speech.hpp"
#include "speech/speech.hpp"

namespace automata {
namespace {

constexpr Seconds kSynthesisTimeout{60};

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
    return sound_in(*service, service->send(request, kSynthesisTimeout, stop));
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
    const auto post = [&] { return service->send({root + route, dump(body)}, kSynthesisTimeout, stop); };
    HttpResponse response = post();
    if (response.status == 404 || response.status == 405) {  // Before 1.5 its route was the root.
      route = route == "/" ? "/synthesize" : "/";
      response = post();
    }
    return sound_in(*service, std::move(response));
  };
}

// The voices of VOICEVOX and COEIROINK are characters with several styles each.
struct CharacterStyle {
  std::string character;
  std::string uuid;
  std::string name;
  int id = 0;
};

/// What an engine calls the members of its list of speakers.
struct SpeakerKeys {
  std::string_view character;
  std::string_view uuid;
  std::string_view style;
  std::string_view id;
};

std::vector<CharacterStyle> styles_in(const std::string& list, const SpeakerKeys& keys) {
  std::vector<CharacterStyle> styles;
  for (const Json& speaker : parse_json(list).value_or(Json())) {
    for (const Json& style : member(speaker, "styles")) {
      const double id = std::clamp(number_at(style, keys.id), -2147483648.0, 2147483647.0);
      styles.push_back({text_at(speaker, keys.character), text_at(speaker, keys.uuid),
                        text_at(style, keys.style), static_cast<int>(id)});
    }
  }
  return styles;
}

// `voice` is a style's number, or a character, by name or UUID, with or without "/" or ":" and a style.
bool is_named_by(const std::string& voice, const CharacterStyle& style) {
  if (voice.empty() || whole_number(voice) == style.id) return true;
  const std::string wanted = replace_all(fold_width(voice), ":", "/");
  return std::ranges::any_of(std::array{fold_width(style.character), style.uuid},
                             [&](const std::string& who) {
                               return wanted == who || wanted == who + "/" + fold_width(style.name) ||
                                      wanted == fmt::format("{}/{}", who, style.id);
                             });
}

CharacterStyle look_up_style(SpeechService& service, const std::string& url, const SpeakerKeys& keys,
                             const std::string& voice, const std::stop_token& stop) {
  const auto styles = styles_in(service.body_of(service.send({url}, kSynthesisTimeout, stop)), keys);
  if (styles.empty()) service.fail("lists no voices. Check that `tts_engine` under [speech] fits it.");
  std::vector<std::string> names;
  names.reserve(styles.size());
  for (const CharacterStyle& style : styles) {
    if (is_named_by(voice, style)) return style;
    names.push_back(fmt::format("{}/{}", style.character, style.name));
  }
  service.fail(fmt::format(R"(has no voice "{}". Correct `voice` under [speech]; the nearest is "{}".)",
                           voice, closest(voice, names)));
}

Synthesizer voicevox_synthesizer(const SpeechSettings& settings) {
  const std::string root = settings.tts_url.empty() ? "http://127.0.0.1:50021" : settings.tts_url;
  // Every release has a style 1.
  return [settings, root, style = whole_number(settings.voice.empty() ? "1" : settings.voice),
          service = voice_service("VOICEVOX")](const std::string& text, const std::stop_token& stop) mutable {
    if (!style) {
      const SpeakerKeys keys{"name", "speaker_uuid", "name", "id"};
      style = look_up_style(*service, root + "/speakers", keys, settings.voice, stop).id;
    }
    const HttpRequest asking{
        fmt::format("{}/audio_query?speaker={}&text={}", root, *style, encode_url_path(text)), ""};
    Json query =
        parse_json(service->body_of(service->send(asking, kSynthesisTimeout, stop))).value_or(Json());
    if (!query.is_object())
      service->fail("sent no audio query. Check that `tts_engine` under [speech] fits it.");
    if (settings.speed != 1) query["speedScale"] = settings.speed;
    const HttpRequest synthesis{fmt::format("{}/synthesis?speaker={}", root, *style), dump(query)};
    return sound_in(*service, service->send(synthesis, kSynthesisTimeout, stop));
  };
}

Synthesizer coeiroink_synthesizer(const SpeechSettings& settings) {
  const std::string root = settings.tts_url.empty() ? "http://127.0.0.1:50032" : settings.tts_url;
  return [settings, root, style = std::optional<CharacterStyle>(), service = voice_service("COEIROINK")](
             const std::string& text, const std::stop_token& stop) mutable {
    if (!style) {
      const SpeakerKeys keys{"speakerName", "speakerUuid", "styleName", "styleId"};
      style = look_up_style(*service, root + "/v1/speakers", keys, settings.voice, stop);
    }
    // It has no defaults for these.
    const Json body = {{"speakerUuid", style->uuid},   {"styleId", style->id},    {"text", text},
                       {"speedScale", settings.speed}, {"volumeScale", 1},        {"pitchScale", 0},
                       {"intonationScale", 1},         {"prePhonemeLength", 0.1}, {"postPhonemeLength", 0.1},
                       {"outputSamplingRate", 24000}};
    return sound_in(*service, service->send({root + "/v1/synthesis", dump(body)}, kSynthesisTimeout, stop));
  };
}

constexpr double kEspeakWordsAMinute = 175;
constexpr std::size_t kMaxEspeakOutput = std::size_t{16} << 20;

std::string output_of_espeak(const std::vector<std::string>& argv, const std::string& text,
                             const std::stop_token& stop) {
  std::string wav;
  const auto collect = [&](std::string_view piece) { return wav.append(piece).size() <= kMaxEspeakOutput; };
  Process espeak({.argv = argv, .input = kPipedInput}, collect, discard_output);
  espeak.write(text);
  espeak.close_input();
  const RunResult run = espeak.wait({kSynthesisTimeout, stop});
  if (run.end == RunResult::End::cancelled) throw Cancelled();
  return run.succeeded() ? wav : "";
}

// Empty if it is not installed.
Synthesizer espeak_synthesizer(const Settings& settings) {
  const auto program = find_program_outside("espeak-ng", directories_open_to_commands(settings));
  if (!program) return {};
  // When it is only the fallback, `voice` is meant for another engine.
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

constexpr std::size_t kMaxSpokenBytes = 4096;  // OpenAI's limit, and twice a Sentence's.

Synthesizer synthesizer_for(const Settings& settings, const std::string& local_url) {
  SpeechSettings speech = settings.speech;
  const std::string& engine = speech.tts_engine;
  if (!local_url.empty()) {
    speech.tts_url = local_url;
    return piper_synthesizer(speech);
  }
  if (engine == "none") return {};
  if (engine == "piper") return piper_synthesizer(speech);
  if (engine == "voicevox") return voicevox_synthesizer(speech);
  if (engine == "coeiroink") return coeiroink_synthesizer(speech);
  if (engine != "espeak-ng" && !speech.tts_url.empty()) return openai_synthesizer(speech);
  Synthesizer espeak = espeak_synthesizer(settings);
  if (!espeak && engine == "espeak-ng")
    throw Error("espeak-ng is not installed. Install it with: " + install_command("espeak-ng"));
  return espeak;
}

}  // namespace

std::optional<Sound> Voice::say(const std::string& text, const std::stop_token& stop) {
  if (trim(text).empty()) return std::nullopt;
  if (text.size() > kMaxSpokenBytes) {
    throw UsageError(fmt::format("A text of over {} bytes cannot be spoken at once. Cut it into sentences.",
                                 kMaxSpokenBytes));
  }
  // `local-automata speech` may start or stop at any time.
  const std::string local_url = wants_local_voice(settings_.speech) ? running_local_speech().tts_url : "";
  if (!synthesize_ || local_url != local_url_) {
    synthesize_ = synthesizer_for(settings_, local_url);
    local_url_ = local_url;
  }
  if (!synthesize_) return std::nullopt;
  return synthesize_(text, stop);
}

}  // namespace automata
