#include "base/text.hpp"

#include <gmock/gmock.h>

namespace automata {
namespace {

TEST(WholeNumber, IsDigitsAloneThatFit) {
  EXPECT_EQ(whole_number("0042"), 42);
  EXPECT_EQ(whole_number("9223372036854775807"), INT64_MAX);
  for (const char* text : {"", "-1", "+1", " 1", "1 ", "1.0", "１", "9223372036854775808"})
    EXPECT_EQ(whole_number(text), std::nullopt) << text;
}

TEST(LeadingNumber, EndsAtTheFirstOtherByte) {
  EXPECT_EQ(leading_number("8192 tokens"), 8192);
  EXPECT_EQ(leading_number("-3rd"), -3);
  for (const char* text : {"", "max", "99999999999999999999"}) EXPECT_EQ(leading_number(text, 7), 7) << text;
}

}  // namespace
}  // namespace automata
