#include "front/edge/remarks.hpp"

#include <gmock/gmock.h>

namespace automata::edge {
namespace {

AskYesOrNo saying(std::optional<bool> verdict) {
  return [verdict](const std::string&) { return verdict; };
}

TEST(Remarks, InOtherWordsAreLeftUnsaidOnlyIfTheModelFindsNoNews) {
  Remarks remarks;
  remarks.note("The stove is on.");
  EXPECT_FALSE(remarks.is_news("The stove is on.", saying(true)));
  EXPECT_FALSE(remarks.is_news("Your stove is still on.", saying(false)));
  EXPECT_FALSE(remarks.is_news("Nothing to report.", saying(false)));
  EXPECT_TRUE(remarks.is_news("The stove is on fire.", saying(true)));
  EXPECT_TRUE(remarks.is_news("The stove is on fire.", saying(std::nullopt)));
  EXPECT_TRUE(remarks.is_news("Nothing is left in the pan.", saying(std::nullopt)));
  EXPECT_TRUE(remarks.is_news("猫が来ましたよ。", saying(false)));
}

TEST(Remarks, MayBeSilence) {
  const Remarks remarks;
  for (const char* silence : {"", "...", "SILENT", "(silent)", "Reply: SILENT"})
    EXPECT_FALSE(remarks.is_news(silence, saying(true))) << silence;
  EXPECT_TRUE(remarks.is_news("The SILENT alarm is flashing.", saying(std::nullopt)));
}

}  // namespace
}  // namespace automata::edge
