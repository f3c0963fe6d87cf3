#include "assistant/tools/tool_parts.hpp"

#include <gtest/gtest.h>

#include <random>

#include "assistant/moments.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::assistant {
namespace {

std::string ordered_time(std::string_view request) {
  return time_of_ordered_reminder(request, Locale("en", "Asia/Tokyo"), at("2027-01-20 10:00"))
      .value_or("none");
}

TEST(ReminderOrders, TheTimeIsTakenWhole) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> cases = {
      {"Remind me in 30 minutes to stretch.", "in 30 minutes"},
      {"Remind me in about ten minutes to stretch", "in about ten minutes"},
      {"Could you please remind me tomorrow at 8am about the bins?", "tomorrow at 8am"},
      {"Remind me on the 5th of May at 9am of the fair, please!", "on the 5th of may at 9am"},
      {"Remind me every weekday at 7:45 to leave.", "every weekday at 7:45"},
      {"Remind me to turn the light on at 9pm.", "at 9pm"},
      {"Remind me to call Ken tomorrow at 3pm.", "tomorrow at 3pm"},
      {"Remind me to call Ken at 3pm tomorrow.", "at 3pm tomorrow"},
      {"At 6pm, please remind me to buy rice.", "at 6pm"},
      {"Set a reminder for 6pm to buy rice.", "6pm"},
      {"Remind me in an hour.", "in an hour"},
      {"１０分後にストレッチするよう教えて", "10分後"},
      {"明日の9時に、銀行に電話するように知らせてください。", "明日の9時"},
      {"明日、8時に起こしてくれる？", "明日、8時"},
      {"毎朝8時にお薬をリマインドしてね", "毎朝8時"},
  };
  for (const auto& [request, time] : cases) EXPECT_EQ(ordered_time(request), time) << request;
}

TEST(ReminderOrders, InDoubtThereIsNone) {
  for (const auto* request : {"Remind me to stretch.",
                              "Remind me what I said at 3pm.",
                              "Remind me at 8 to leave.",
                              "Remind me today at 9am to leave.",
                              "Don't remind me at 5pm to leave.",
                              "Did you remind me at 5pm to leave?",
                              "Remind me at 8am to pack tomorrow.",
                              "Remind me tomorrow to call Ken at 3pm.",
                              "Remind me at 8am to take my pills every day.",
                              "Remind me at 5pm and at 6pm to leave.",
                              "Remind me 10 minutes before the meeting at 3pm.",
                              "Remind me to walk for 30 minutes.",
                              "Remind me at 5pm to leave if it rains.",
                              "Remind me at 5pm to leave. No, never mind.",
                              "Write a script that can remind me at 5pm to leave.",
                              "明日8時の天気を教えて",
                              "明日8時に何があるか教えて",
                              "毎朝8時にリマインドしてくれるスクリプトを書いて",
                              "明日8時に起こさないで",
                              "午後5時に、金曜までに払うよう教えて",
                              ""})
    EXPECT_EQ(ordered_time(request), "none") << request;
}

TEST(ReminderOrders, ATimeIsAlwaysWordsOfTheRequest) {
  const auto pieces = split(
      "remind me |set a reminder |in 5 minutes |at 6pm |to |go |please |, |10分後|に|、|起こして|ね", '|');
  std::mt19937 random(5);
  int found = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string request;
    for (auto count = random() % 6; count > 0; --count) request += pieces[random() % pieces.size()];
    const std::string time = ordered_time(request);
    if (time == "none") continue;
    ++found;
    // In a step's guide, a space at the end would make it only a beginning.
    ASSERT_TRUE(contains(request, time) && escape_invalid_utf8(time) == time && !time.ends_with(' '))
        << request;
  }
  EXPECT_GT(found, 0);
}

}  // namespace
}  // namespace automata::assistant
