#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "speech/letters.hpp"
#include "speech/utterance.hpp"

namespace automata {
namespace {

// Whisper learnt from subtitles, and falls back on their closing lines. Nobody says these to an assistant.
constexpr auto kVideoSignOffs = std::to_array<std::string_view>(
    {"ご視聴ありがとうございました", "ご視聴ありがとうございます", "最後までご視聴ありがとうございました",
     "最後までご視聴いただきありがとうございました", "最後までご視聴いただきありがとうございます",
     "チャンネル登録をお願いします", "チャンネル登録お願いします", "チャンネル登録よろしくお願いします",
     "次の動画でお会いしましょう", "Thanks for watching", "Thank you for watching", "Please subscribe",
     "Please like and subscribe", "Subtitles by the Amara.org community", "시청해주셔서 감사합니다",
     "谢谢观看"});

// It makes these up too, but people do say them, so the sound decides.
constexpr auto kEverydaySignOffs =
    std::to_array<std::string_view>({"おやすみなさい", "ありがとうございました", "お疲れ様でした",
                                     "Thank you", "Thank you very much", "Bye", "You"});

bool is_one_of(const std::u32string& letters, const auto& phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return bare_letters(phrase) == letters; });
}

bool could_have_said(const Utterance& utterance, const std::u32string& letters) {
  constexpr Seconds kFastestLetter{0.02};
  constexpr Seconds kMaxCough{0.5};
  return utterance.sounding >= kFastestLetter * static_cast<double>(spoken_length(letters)) &&
         (utterance.has_pitch || utterance.sounding > kMaxCough);
}

// Such as "[BLANK_AUDIO]", "(coughs)" or "（音楽）". With a digit, as in "(555) 0199", it is speech.
std::string without_sound_notes(std::string text) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [open, close] :
       {Pair{"[", "]"}, Pair{"(", ")"}, Pair{"（", "）"}, Pair{"【", "】"}, Pair{"*", "*"}}) {
    for (std::size_t from = text.find(open); from != std::string::npos; from = text.find(open, from)) {
      const std::size_t to = text.find(close, from + open.size());
      if (to == std::string::npos) break;
      if (text.find_first_of("0123456789", from) < to) {
        from = to + close.size();
      } else {
        text.erase(from, to + close.size() - from);
      }
    }
  }
  return replace_all(text, "♪", "");
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) > ' ') {
      line += byte;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

std::vector<std::string> spoken_sentences(std::string_view transcript) {
  return sentences_in(on_one_line(without_sound_notes(std::string(transcript))));
}

}  // namespace

std::string filter_transcript(std::string_view transcript, const Utterance& utterance) {
  std::string kept;
  std::u32string previous;
  for (const std::string& sentence : spoken_sentences(transcript)) {
    std::u32string letters = bare_letters(sentence);
    // It also gets stuck on a sentence, and says it again until its window is full.
    if (letters.empty() || letters == previous || is_one_of(letters, kVideoSignOffs)) continue;
    kept += sentence;
    previous = std::move(letters);
  }
  const std::u32string all = bare_letters(kept);
  if (is_one_of(all, kEverydaySignOffs) && !could_have_said(utterance, all)) return "";
  return std::string(trim(kept));
}

std::string dropped_sentences(std::string_view transcript, std::string_view kept) {
  std::string left_out;
  for (const std::string& sentence : spoken_sentences(transcript)) {
    if (bare_letters(std::string(kept) + left_out).find(bare_letters(sentence)) == std::u32string::npos)
      left_out += sentence;
  }
  return std::string(trim(left_out));
}

}  // namespace automata
