#include <gmock/gmock.h>

#include <array>
#include <random>

#include "base/emotion.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

std::string emotion_and_text(std::string_view reply) {
  MarkFilter filter;
  const std::string text = filter.filter_all(reply);
  return std::string(name_of(filter.first_emotion().value_or(Emotion::neutral))) + "|" + text;
}

TEST(EmotionMarks, AreReadAsSmallModelsWriteThem) {
  for (const std::string_view reply : {"[Happy] Hello.",
                                       "[happy]Hello.",
                                       "\n [ HAPPY ]\n\nHello.",
                                       "[Happy]: Hello.",
                                       "**[Happy]** Hello.",
                                       "`[Happy]` Hello.",
                                       "(Happy) Hello.",
                                       "<happy>Hello.</happy>",
                                       "{happy} Hello.",
                                       "[[Happy]] Hello.",
                                       "【Happy】Hello.",
                                       "［嬉しい］　Hello.",
                                       "[Emotion: Happy] Hello.",
                                       "[Excited] Hello.",
                                       "[Happy, Surprised] Hello.",
                                       "Happy: Hello.",
                                       "**Happy:** Hello.",
                                       "Happy\nHello.",
                                       "Emotion: happy\nHello.",
                                       "[Happy\nHello.",
                                       "Hello. [Happy]",
                                       "Hello.[Happy]",
                                       "Hello. (smiling)",
                                       "Hello.\n\n**Emotion:** Happy",
                                       "Hello. [Happy"}) {
    EXPECT_EQ(emotion_and_text(reply), "Happy|Hello.") << reply;
  }
  EXPECT_EQ(emotion_and_text("はい[Sad]"), "Sad|はい");
  EXPECT_EQ(emotion_and_text("Oh[Surprised], you are [Happy] back"), "Surprised|Oh, you are back");
  EXPECT_EQ(emotion_and_text("[Playful] Hello."), "Neutral|Hello.");
}

TEST(EmotionMarks, LeaveOtherBracketsAndWordsAlone) {
  for (const std::string reply :
       {"[1] is the source.", "Use a[i] and b[0][1].", "moods[happy] is set.", "[x] done", "[TODO] later",
        "[Happy](http://a.test) is a link.", "[Happy birthday] to you", "Happy birthday!",
        "**Happy** birthday!", "Happy", "Thinking about it, no.", "I am (sad) to say so.",
        "【結果】晴れです。", "Write `[Happy]` first.", "See:\n```\nx = [Sad]\n```", "Emotions run high.",
        "It ends in [", "Emotion: a thing of the mind."}) {
    EXPECT_EQ(emotion_and_text(reply), "Neutral|" + reply);
  }
}

TEST(EmotionMarks, HoldFromWhereTheyStand) {
  MarkFilter filter;
  EXPECT_EQ(filter.filter_all("One. [Happy] Two. [Sad] Three."), "One. Two. Three.");
  EXPECT_EQ(filter.emotion_within(4), Emotion::happy);
  EXPECT_EQ(filter.emotion_within(9), Emotion::happy);
  EXPECT_EQ(filter.emotion_within(16), Emotion::sad);
}

TEST(EmotionMarks, DoNotHoldBackTheEndOfASentence) {
  MarkFilter filter;
  EXPECT_EQ(filter.feed("[Hap"), "");
  EXPECT_EQ(filter.feed("py] はい。"), "はい。");
  EXPECT_EQ(filter.feed("Yes. And"), "Yes. And");
}

TEST(EmotionMarks, AreTheSameHoweverTheReplyIsCut) {
  constexpr auto kParts = std::to_array<std::string_view>(
      {"[",  "]", "[Happy]", "Sad", "(",       ")", "<", ">",  "/",  "*",    "`",  "```",    " ",
       "\n", ":", ",",       ".",   "Emotion", "a", "1", "【", "】", "驚き", "。", "Playful"});
  std::mt19937 chance(8);
  for (int round = 0; round < 2000; ++round) {
    std::string reply;
    for (auto count = chance() % 12; count > 0; --count) reply += kParts.at(chance() % kParts.size());
    MarkFilter filter;
    std::string text;
    for (std::string_view rest = reply; !rest.empty(); rest.remove_prefix(first_code_point(rest).size))
      text += filter.feed(rest.substr(0, first_code_point(rest).size));
    text += filter.finish();
    ASSERT_EQ(std::string(name_of(filter.first_emotion().value_or(Emotion::neutral))) + "|" +
                  std::string(trim(text)),
              emotion_and_text(reply))
        << reply;
  }
}

}  // namespace
}  // namespace automata
