#include "front/edge/dialogue.hpp"

#include <gmock/gmock.h>

namespace automata::edge {
namespace {

auto saying(std::optional<bool> verdict) {
  return [verdict](const std::string&) { return verdict; };
}

TEST(Remarks, InOtherWordsAreLeftUnsaidOnlyIfTheModelFindsNoNews) {
  RecentRemarks remarks;
  remarks.add("The stove is on.");
  EXPECT_FALSE(is_worth_saying("The stove is on.", remarks, saying(true)));
  EXPECT_FALSE(is_worth_saying("Your stove is still on.", remarks, saying(false)));
  EXPECT_FALSE(is_worth_saying("Nothing to report.", remarks, saying(false)));
  EXPECT_TRUE(is_worth_saying("The stove is on fire.", remarks, saying(true)));
  EXPECT_TRUE(is_worth_saying("The stove is on fire.", remarks, saying(std::nullopt)));
  EXPECT_TRUE(is_worth_saying("Nothing is left in the pan.", remarks, saying(std::nullopt)));
  EXPECT_TRUE(is_worth_saying("猫が来ましたよ。", remarks, saying(false)));
}

TEST(Remarks, MayBeSilence) {
  const RecentRemarks remarks;
  for (const char* silence : {"", "...", "SILENT", "(silent)", "Reply: SILENT"})
    EXPECT_FALSE(is_worth_saying(silence, remarks, saying(true))) << silence;
  EXPECT_TRUE(is_worth_saying("The SILENT alarm is flashing.", remarks, saying(std::nullopt)));
}

}  // namespace
}  // namespace automata::edge
