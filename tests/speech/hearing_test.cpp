#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "speech/utterance.hpp"

namespace automata {
namespace {

/// Three seconds of `wave`, a function of the time, over hiss.
Sound recorded(double hiss, const auto& wave) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(-1, 1);
  Sound sound{std::vector<float>(72000), 24000};
  for (std::size_t at = 0; at < sound.samples.size(); ++at)
    sound.samples[at] = static_cast<float>(wave(static_cast<double>(at) / sound.rate) + hiss * noise(random));
  return sound;
}

double sine(double hertz, double time) { return std::sin(2 * std::numbers::pi * hertz * time); }

auto vowel(double level, double from, double to) {
  return [=](double time) {
    return time < from || time > to ? 0 : level * (sine(200, time) + sine(600, time)) / 2;
  };
}

double stillness(double /*time*/) { return 0; }

TEST(Utterance, IsNotSilenceSteadyNoiseOrAClick) {
  EXPECT_FALSE(find_utterance({}));
  EXPECT_FALSE(find_utterance(recorded(0, stillness)));
  EXPECT_FALSE(find_utterance(recorded(0.001, stillness)));
  EXPECT_FALSE(find_utterance(recorded(0.5, stillness)));
  EXPECT_FALSE(find_utterance(recorded(0.001, [](double time) { return 0.2 + 0.05 * sine(50, time); })));
  EXPECT_FALSE(find_utterance(recorded(0.001, vowel(0.9, 1, 1.02))));
  Sound opened_late = recorded(0.01, stillness);
  std::fill_n(opened_late.samples.begin(), 24100, 0.0F);
  EXPECT_FALSE(find_utterance(opened_late));
}

TEST(Utterance, MayBeQuietShortInNoiseOrHeld) {
  EXPECT_TRUE(find_utterance(recorded(0.0002, vowel(0.002, 1, 2))));
  EXPECT_TRUE(find_utterance(recorded(0.001, vowel(0.1, 1, 1.15))));
  EXPECT_TRUE(find_utterance(recorded(0.05, vowel(0.15, 1, 2))));
  EXPECT_TRUE(find_utterance(recorded(0, vowel(0.1, 0, 3))));
}

TEST(Utterance, IsMadeFitForWhisper) {
  const Utterance found = find_utterance(recorded(0.0002, vowel(0.002, 1, 1.6))).value();
  EXPECT_EQ(found.sound.rate, 16000);
  EXPECT_NEAR(found.sound.length().count(), 1.6, 0.05);
  EXPECT_NEAR(found.sounding.count(), 0.6, 0.05);
  EXPECT_NEAR(found.begins.count(), 1, 0.05);
  EXPECT_TRUE(found.has_pitch);
  EXPECT_GT(std::ranges::max(found.sound.samples), 0.05F);
}

TEST(Transcript, LosesWhatWhisperMakesUp) {
  const Utterance words{.sounding = Seconds(2), .has_pitch = true};
  for (const char* invented :
       {"ご視聴ありがとうございました", " Thanks for watching!\n", "[BLANK_AUDIO]", "（音楽）♪", "..."})
    EXPECT_EQ(filter_transcript(invented, words), "");
  EXPECT_EQ(filter_transcript("今何時？ご視聴ありがとうございました。", words), "今何時？");
  EXPECT_EQ(filter_transcript(" (coughs) Is it late?\n Is it late? Is it late?", words), "Is it late?");
  EXPECT_EQ(filter_transcript("Thanks for watching my oven.", words), "Thanks for watching my oven.");
}

TEST(Transcript, KeepsNumbersInBracketsAndNamesWhatItLeavesOut) {
  EXPECT_EQ(filter_transcript("Call (555) 0199.", {.sounding = Seconds(2)}), "Call (555) 0199.");
  EXPECT_EQ(dropped_sentences("今何時？ご視聴ありがとうございました。", "今何時？"),
            "ご視聴ありがとうございました。");
  EXPECT_EQ(dropped_sentences("(coughs) Is it late? Is it late?", "Is it late?"), "");
}

TEST(Transcript, KeepsAGoodNightThatTheSoundCouldHold) {
  EXPECT_EQ(filter_transcript("おやすみなさい", {.sounding = Seconds(0.5), .has_pitch = true}),
            "おやすみなさい");
  EXPECT_EQ(filter_transcript("おやすみなさい", {.sounding = Seconds(0.8)}), "おやすみなさい");  // Whispered.
  EXPECT_EQ(filter_transcript("おやすみなさい", {.sounding = Seconds(0.1), .has_pitch = true}), "");
  EXPECT_EQ(filter_transcript("Thank you.", {.sounding = Seconds(0.3)}), "");  // A cough.
  EXPECT_EQ(filter_transcript("はい", {.sounding = Seconds(0.1)}), "はい");
}

TEST(Echo, IsOurOwnWordsEvenMisheardOrInPart) {
  constexpr auto kSaid = "Done. Tomorrow will be sunny, with a high of 21 degrees. Tokyo or Osaka?";
  for (const char* heard :
       {"tomorrow will be sunny with a high", "To morrow we'll be sunny.", "done", "Tokyo or Osaka"})
    EXPECT_TRUE(is_echo_of(heard, kSaid)) << heard;
  for (const char* heard : {"", "Osaka.", "Stop!", "Will it be sunny on Friday too?"})
    EXPECT_FALSE(is_echo_of(heard, kSaid)) << heard;
  EXPECT_FALSE(is_echo_of("Tomorrow will be sunny.", ""));
}

TEST(Echo, KnowsJapanese) {
  constexpr auto kSaid = "少し待ってください。明日は晴れで、傘はいりません。";
  EXPECT_TRUE(is_echo_of("明日はハレで 傘は要りません", kSaid));
  EXPECT_TRUE(is_echo_of("少し待って下さい", kSaid));
  EXPECT_FALSE(is_echo_of("待って", kSaid));
  EXPECT_FALSE(is_echo_of("明後日は雨が降りますか", kSaid));
}

}  // namespace
}  // namespace automata
