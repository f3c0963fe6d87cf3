#include <gmock/gmock.h>

#include "base/json.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

TEST(ParseJson, BoundsTheDepth) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(parse_json(nested(kMaxJsonDepth)).has_value());
  EXPECT_FALSE(parse_json(nested(kMaxJsonDepth + 1)).has_value());
  EXPECT_EQ(parse_json_within_limits(nested(1'000'000)).passed_limit, "is over 64 levels deep");
  EXPECT_EQ(parse_json_within_limits("[[").passed_limit, "");
}

TEST(ParseJson, BoundsTheMembersOfAnObject) {
  std::string wide = "{";
  for (std::size_t count = 1; count < kMaxJsonMembers; ++count) wide += '"' + std::to_string(count) + "\":0,";
  EXPECT_EQ(parse_json(wide + R"("a":0})").value().size(), kMaxJsonMembers);
  const ParsedJson refused = parse_json_within_limits(wide + R"("a":0,"b":0})");
  EXPECT_FALSE(refused.value.has_value());
  EXPECT_EQ(refused.passed_limit, "has an object of over 20000 members");
}

// This takes minutes if the list is gone over again at each element.
TEST(ParseJson, ReadsALongListOfObjects) {
  std::string list = "[";
  for (int count = 1; count < 100'000; ++count) list += "{},";
  EXPECT_EQ(parse_json(list + "{}]").value().size(), 100'000U);
}

TEST(ParseJson, KeepsTheFirstPlaceAndTheLastValueOfAKey) {
  EXPECT_EQ(dump(parse_json(R"({"b":1,"a":[{"z":-1.5,"y":null}],"b":{"c":true}})").value()),
            R"({"b":{"c":true},"a":[{"z":-1.5,"y":null}]})");
  EXPECT_FALSE(parse_json("{} {}").has_value());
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

// Sorting the marks of one run takes time that grows with the square of its length.
TEST(Utf8, NormalisesAnEndlessRunOfMarksInParts) {
  std::string marks;
  for (int count = 0; count < 100'000; ++count) marks += "\u0301\uFF9E";
  const std::string folded = fold_width("ｶﾞ " + marks + " ﾊﾟ");
  EXPECT_TRUE(folded.starts_with("ガ ") && folded.ends_with(" パ"));
  EXPECT_EQ(count_characters(folded), 200'004U);
  EXPECT_EQ(fold_width(marks + "\xFF"), marks + "\xFF");
}

TEST(Utf8, FindsTheLastCharacter) {
  EXPECT_EQ(last_code_point("aあ"), U'あ');
  EXPECT_EQ(last_code_point("あ😀"), U'😀');
  EXPECT_EQ(last_code_point("", U' '), U' ');
  EXPECT_EQ(last_code_point("a\xE3\x81", U' '), U' ');
}

TEST(Utf8, ShowsBytesThatAreNotText) {
  EXPECT_EQ(escape_invalid_utf8("あ\x95"), "あ\\x95");
  EXPECT_FALSE(is_utf8("\xC0\x80"));      // Overlong.
  EXPECT_FALSE(is_utf8("\xED\xA0\x80"));  // A surrogate.
}

}  // namespace
}  // namespace automata
