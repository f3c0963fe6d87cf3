// VOICEVOX and COEIROINK, whose voices are characters with several styles each.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "net/url.hpp"
#include "speech/synthesizers.hpp"

namespace automata {
namespace {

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
  const auto styles = styles_in(service.body_of(service.send({url}, kSynthesisLimit, stop)), keys);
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

}  // namespace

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
    Json query = parse_json(service->body_of(service->send(asking, kSynthesisLimit, stop))).value_or(Json());
    if (!query.is_object())
      service->fail("sent no audio query. Check that `tts_engine` under [speech] fits it.");
    if (settings.speed != 1) query["speedScale"] = settings.speed;
    const HttpRequest synthesis{fmt::format("{}/synthesis?speaker={}", root, *style), dump(query)};
    return sound_in(*service, service->send(synthesis, kSynthesisLimit, stop));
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
    return sound_in(*service, service->send({root + "/v1/synthesis", dump(body)}, kSynthesisLimit, stop));
  };
}

}  // namespace automata
