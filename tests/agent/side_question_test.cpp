#include "agent/loop/side_question.hpp"

#include <gmock/gmock.h>

namespace automata {
namespace {

TEST(SideQuestions, OnlyTheBareWordIsAChoice) {
  for (const char* reply : {"yes", " Yes.\n", "**YES**", "[Happy] Yes!", "はい。"})
    EXPECT_EQ(read_yes_or_no(reply), true) << reply;
  for (const char* reply : {"no", "\"No.\"", "いいえ"}) EXPECT_EQ(read_yes_or_no(reply), false) << reply;
  for (const char* reply : {"", "No idea.", "No, it has changed.", "Yes and no.", "Nothing", "No?", "[no]"})
    EXPECT_EQ(read_yes_or_no(reply), std::nullopt) << reply;
}

}  // namespace
}  // namespace automata
