#include <gmock/gmock.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "mcp/connect.hpp"
#include "mcp/shape.hpp"
#include "mcp/transport/log_tail.hpp"
#include "mcp/transport/message.hpp"
#include "model/random_text.hpp"
#include "net/event_stream.hpp"

namespace automata::mcp {
namespace {

TEST(McpMessage, ReadsAnyStringAndAgreesWithTheStrictParser) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const std::string inside = RandomText(seed).join({"\\ud83d", "\\ude00", "\\u3042", "\\\\", "\\\"",
                                                      "ud83d", "\xE3", "\xFF", "あ", "[[[[[[[[", ":", "}"});
    const std::string text = R"({"a":")" + inside + R"("})";
    const std::optional<Json> read = parse_message(text);
    ASSERT_TRUE(read && is_utf8(text_at(*read, "a"))) << text;
    ASSERT_EQ(parse_json(text).value_or(*read), *read) << text;
  }
}

TEST(McpMessage, RefusesWhatIsTooDeepOrTooWide) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(parse_message(nested(64)));
  EXPECT_FALSE(parse_message(nested(65)));
  std::string wide = "{";
  for (int count = 0; count < 20'000; ++count) wide += '"' + std::to_string(count) + "\":1,";
  EXPECT_FALSE(parse_message(wide + R"("a":1})"));
}

TEST(McpSchema, RefusesReferencesThatRepeatALongText) {
  Json schema = {{"$defs", {{"long", {{"description", std::string(500'000, 'x')}}}}}};
  for (int count = 0; count < 40; ++count)
    schema["properties"][std::to_string(count)] = {{"$ref", "#/$defs/long"}};
  EXPECT_THAT([&] { read_shape(schema, 1); }, testing::ThrowsMessage<Error>(testing::HasSubstr("16 MiB")));
}

TEST(McpLog, IsQuotedAsUtf8WhateverTheServerPrints) {
  LogTail log;
  log.add("\x83G\x83\x89\x81[\n");
  EXPECT_EQ(log.quoted(), "\nIts last output:\n  \\x83G\\x83\\x89\\x81[");
}

TEST(McpVariables, AValueIsNeverExpandedAgainAndAnyTextCanBeEscaped) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const std::string text = RandomText(seed).join({"${", "}", "A", ":-", "$", "{", " "});
    ASSERT_EQ(expand_variables("${A}", {{"A", text}}), text);
    ASSERT_EQ(expand_variables(replace_all(text, "${", "$${"), {}), text);
  }
}

TEST(McpEventStream, KeepsTheIdOfTheLastWholeEventAndTheRetryTime) {
  EventStream stream([](std::string_view) {});
  stream.feed("id: 1\nretry: 500\ndata:\n\nretry: soon\nid: 2\ndata: {\n");
  EXPECT_EQ(stream.last_id(), "1");
  EXPECT_EQ(stream.retry(), std::chrono::milliseconds(500));
  stream.feed("retry: 9000000000000000000\n");
  EXPECT_EQ(stream.retry(), std::chrono::hours(24));
}

}  // namespace
}  // namespace automata::mcp
