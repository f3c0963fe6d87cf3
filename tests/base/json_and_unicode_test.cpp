#include <gmock/gmock.h>

#include "base/json.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

TEST(ParseJson, BoundsTheDepth) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(parse_json(nested(kMaxJsonDepth)).has_value());
  EXPECT_FALSE(parse_json(nested(10000)).has_value());
}

TEST(JsonReaders, TakeAWrongTypeForNothing) {
  const Json value = Json::parse(R"({"text": 1, "count": "2", "negative": -3})");
  EXPECT_EQ(text_at(value, "text"), "");
  EXPECT_EQ(count_at(value, "count"), 0);
  EXPECT_EQ(count_at(value, "negative"), 0);
  EXPECT_TRUE(member(member(value, "text"), "deeper").is_null());
}

TEST(Utf8, IsCutBetweenCharacters) {
  EXPECT_EQ(utf8_head("aあい", 5), "aあ");
  EXPECT_EQ(utf8_tail("あいa", 5), "いa");
  EXPECT_EQ(whole_characters("a\xE3\x81"), 1U);
}

TEST(Utf8, ShowsBytesThatAreNotText) {
  EXPECT_EQ(escape_invalid_utf8("あ\x95"), "あ\\x95");
  EXPECT_FALSE(is_utf8("\xC0\x80"));      // Overlong.
  EXPECT_FALSE(is_utf8("\xED\xA0\x80"));  // A surrogate.
}

}  // namespace
}  // namespace automata
