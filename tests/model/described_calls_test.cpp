// Calls in each family's markup are in call_families_test.cpp.

#include <gmock/gmock.h>

#include "model/calls/recovery.hpp"

namespace automata {
namespace {

bool describes(std::string_view text) { return describes_call(text, {{"read_file"}, {"list_dir"}}); }

TEST(DescribesCall, AnEnvelopeForAnOfferedToolCountsAnywhere) {
  for (const std::string envelope :
       {R"({"name": "read_file", "arguments": {"path": "a"}})",
        "{'parameters': {'all': True}, 'name': 'listDir'}",
        R"({"tool_calls": [{"function": {"name": "read_file", "arguments": "{\"path\": \"a\"}"}}]})",
        R"({"name": "read_file", "arguments": {}, "why": "to see"})",
        R"({"name": "read_file", "arguments": {"path": "a"b"}})", "[read_file(path='a')]",
        "call:read_file{path:a}"}) {
    EXPECT_TRUE(describes("I'll use { this: " + envelope + " and see.")) << envelope;
    EXPECT_TRUE(describes("Run:\n```json\n" + envelope + "\n```\nThen tell me.")) << envelope;
  }
}

TEST(DescribesCall, AnEnvelopeForAnotherToolCountsAsTheWholeReply) {
  for (const std::string envelope :
       {R"({"name": "send_mail", "arguments": {"to": "a"}})", "{'name': 'send_mail', 'parameters': {}}",
        R"([{"type": "function", "function": {"name": "send_mail", "arguments": "{}"}}])"}) {
    EXPECT_TRUE(describes(envelope)) << envelope;
    EXPECT_TRUE(describes("\n```json\n" + envelope + "\n```\n")) << envelope;
    EXPECT_FALSE(describes("The API takes " + envelope)) << envelope;
    EXPECT_FALSE(describes("```\n" + envelope + "\n```\nor\n```\n1\n```")) << envelope;
  }
  EXPECT_TRUE(describes("[send_mail(to='a')]"));
  EXPECT_TRUE(describes("call:send_mail{to:a}"));
}

TEST(DescribesCall, MarkupCountsWhateverItNames) {
  for (const char* text :
       {R"(So <tool_call>{"name": "send_mail", "arguments": {}}</tool_call> it is.)",
        "So <function=send_mail></function>", "So [TOOL_CALLS]send_mail[ARGS]{}",
        "So <|tool_call>call:send_mail{}<tool_call|>", "So <function=read_file><parameter=pa"})
    EXPECT_TRUE(describes(text)) << text;
}

TEST(DescribesCall, OrdinaryAnswersDoNot) {
  for (const char* text : {"",
                           "```",
                           "```\n```",
                           "[]",
                           "{}",
                           "I would call read_file with the arguments that you name.",
                           R"({"name": "Taro", "age": 3})",
                           R"({"name": "read_file"})",
                           R"({"name": "cc", "arguments": ["-O2"]})",
                           R"({"name": "job", "version": 2, "parameters": {}})",
                           R"({"name": "My job", "parameters": {}})",
                           R"({"name": "read_file", "parameters": {"type": "object", "properties": {}}})",
                           "```python\n[Point(x=1)]\n```",
                           "```python\ntexts = [read_file(path=p) for p in paths]\n```",
                           "```python\nread_file(path='a')\nrows = [list()]\n```",
                           "```go\nx := T{call: Foo{a: 1}}\n```",
                           "Qwen writes <tool_call> and then JSON.",
                           "<tool_call>...</tool_call>",
                           "See [read_file](tools.md).",
                           R"(<invoke name="ship" partnerLink="a"></invoke>)"})
    EXPECT_FALSE(describes(text)) << text;
}

TEST(DescribesCall, LongRunsOfOpenersTakeLinearTime) {
  for (const char* part :
       {"{", "[", "{'a':", "{\"a\":'{", "<tool_call>{\"", "[read_file(a='", "<invoke name=\""}) {
    std::string text = "So ";
    while (text.size() < 100'000) text += part;
    EXPECT_FALSE(describes(text)) << part;
  }
}

}  // namespace
}  // namespace automata
