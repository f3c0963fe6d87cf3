// The calls, the reasoning and the answer that are found in what a server sends.

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "model/calls/recovery.hpp"
#include "model/calls/text_form.hpp"
#include "model/client/response_reader.hpp"

namespace automata {
namespace {

class ReplyReading : public testing::Test {
 protected:
  using Deltas = std::vector<Json>;

  struct Result {
    Message message;
    std::string shown_text;
    std::string shown_reasoning;

    /// As [[name, arguments], ...].
    std::string calls() const {
      Json list = Json::array();
      for (const ToolCall& call : message.calls) {
        EXPECT_EQ(call.fault, ToolCall::Fault::none);
        list.push_back(Json::array({call.name, call.arguments}));
      }
      return list.dump();
    }
  };

  /// Three characters a delta.
  static Deltas in_pieces(const std::string& text) {
    Deltas deltas;
    for (std::size_t at = 0; at < text.size(); at += 3) deltas.push_back({{"content", text.substr(at, 3)}});
    return deltas;
  }

  /// As a server that does not stream sends them.
  static Deltas joined(const Deltas& deltas) {
    Json message = Json::object();
    for (const Json& delta : deltas) {
      for (const auto& field : delta.items())
        message[field.key()] = message.value(field.key(), "") + field.value().get<std::string>();
    }
    return Deltas(1, message);
  }

  static Result read(const Deltas& deltas, bool is_prompt_mode = false) {
    const Model model =
        with_thoughts_apart([&](const Request&, const Listener& notify, const std::stop_token&) {
          ReplyAssembler assembler(notify);
          for (const Json& delta : deltas)
            assembler.add({{"choices", Json::array({Json{{"delta", delta}}})}});
          return assembler.finish(/*repair=*/true);
        });
    Request request{.messages = {{.text = "Go."}}};
    for (const char* name : {"read_file", "write_file", "list_dir", "grep", "run_command"})
      request.tools.push_back({name, "", Json::parse(R"({"properties": {"path": {"type": "string"}}})")});

    Result result;
    const Listener listen = [&](const Event& update) {
      if (const auto* piece = std::get_if<event::Text>(&update)) result.shown_text += piece->text;
      if (const auto* piece = std::get_if<event::Reasoning>(&update)) result.shown_reasoning += piece->text;
      if (std::holds_alternative<event::ReplyDiscarded>(update)) result = {};
    };
    const Reply reply = is_prompt_mode ? in_prompt_mode(model, /*other_syntaxes=*/true)(request, listen, {})
                                       : complete_with_recovery(model, request, {request.tools}, listen, {});
    result.message = reply.message;
    return result;
  }

  const std::string xml = "<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>";
  const std::string json = R"({"name":"read_file","arguments":{"path":"a.txt"}})";
  const std::string read_call = R"([["read_file",{"path":"a.txt"}]])";
};

TEST_F(ReplyReading, ACallInAnyFamilysSyntaxIsFoundAndNotShown) {
  const std::string llama = replace_all(json, "arguments", "parameters");
  const std::string harmony =
      "<|channel|>analysis<|message|>Read it.<|end|><|start|>assistant"
      "<|channel|>commentary to=functions.read_file";
  const std::vector<std::pair<std::string, std::string>> syntaxes = {
      {"qwen-xml", "<tool_call>\n" + xml + "\n</tool_call>"},
      {"qwen-xml-unwrapped", xml},
      {"qwen-xml-half-wrapped", xml + "\n</tool_call>"},
      {"hermes", "<tool_call>\n" + json + "\n</tool_call>"},
      {"hermes-missing-brace", "<tool_call>" + json.substr(0, json.size() - 1) + "</tool_call>"},
      {"gemma",
       "<|channel>thought\nSo<channel|><|tool_call>call:read_file{path:<|\"|>a.txt<|\"|>}<tool_call|>"},
      {"gemma-stripped", "call:read_file{path:a.txt}"},
      {"devstral", R"([TOOL_CALLS]read_file[ARGS]{"path":"a.txt"})"},
      {"mistral-list", "[TOOL_CALLS] [" + json + "]"},
      {"glm", "<tool_call>read_file\n<arg_key>path</arg_key>\n<arg_value>a.txt</arg_value></tool_call>"},
      {"glm-no-opener", "<tool_call>read_filepath</arg_key><arg_value>a.txt</arg_value></tool_call>"},
      {"harmony", harmony + R"( <|constrain|>json<|message|>{"path":"a.txt"}<|call|>)"},
      {"harmony-bare", harmony + R"(<|message|>{"path":"a.txt"})"},
      {"bare-json", json},
      {"llama", llama},
      {"llama-tagged", "<|python_tag|>" + llama},
      {"llama-typed", R"({"type":"function",)" + llama.substr(1)},
      {"python-list", "[read_file(path=\"a.txt\")]"},
      {"python-dict", replace_all(json, "\"", "'")},
      {"json-list-indented", "[\n  " + json + "\n]"},
      {"lfm2-remark", "<|tool_call_start|>[read_file(path='a.txt')]<|tool_call_end|>Reading it now."},
      {"nemotron-missing-bracket", "<TOOLCALL>[" + json + "</TOOLCALL>"},
      {"minimax-unwrapped", R"(<invoke name="read_file"><parameter name="path">a.txt</parameter></invoke>)"},
      {"llama-function", R"(<function=read_file>{"path":"a.txt"}</function>)"},
  };
  for (const auto& [name, text] : syntaxes) {
    const Result result = read(in_pieces(text));
    EXPECT_EQ(result.calls(), read_call) << name;
    EXPECT_EQ(result.shown_text, "") << name;
    EXPECT_EQ(result.message.text, "") << name;
  }
}

TEST_F(ReplyReading, ArgumentsArriveAsTheyWereMeant) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[list_dir(), grep(pattern='a)]', limit=-1,),]",
       R"([["list_dir",{}],["grep",{"pattern":"a)]","limit":-1}]])"},
      {"<seed:tool_call><function=grep><parameter=a>\nb\n</parameter></function></seed:tool_call>",
       R"([["grep",{"a":"\nb\n"}]])"},
      {R"(<｜DSML｜invoke name="grep"><｜DSML｜parameter name="a" string="false">[1]</｜DSML｜parameter>)"
       R"(<｜DSML｜parameter name="b" string="true">[1]</｜DSML｜parameter></｜DSML｜invoke>)",
       R"([["grep",{"a":[1],"b":"[1]"}]])"},
      {"<|START_THINKING|>So<|END_THINKING|><|START_ACTION|>[" + json + "]<|END_ACTION|>", read_call},
      {"<tool_call>list_dir</tool_call>", R"([["list_dir",{}]])"},
      {R"(<|tool_call>call:read_file{path:<|"|>a, b:c.txt<|"|>,limit:5}<tool_call|>)",
       R"([["read_file",{"path":"a, b:c.txt","limit":5}]])"},
      {R"(<tool_call>{"name":"grep","arguments":{"pattern":"v\d"}}</tool_call>)",
       R"([["grep",{"pattern":"v\\d"}]])"},
      {"{\"name\":\"write_file\",\"arguments\":{\"path\":\"b\",\"content\":\"a\n</think>b\"}}",
       R"([["write_file",{"path":"b","content":"a\n</think>b"}]])"},
      {"<function=write_file>\n<parameter=path>\nb\n</parameter>\n"
       "<parameter=content>\n    y = 2\n    z = 3\n\n</parameter>\n</function>",
       R"([["write_file",{"path":"b","content":"    y = 2\n    z = 3\n"}]])"},
  };
  for (const auto& [text, calls] : cases) EXPECT_EQ(read(in_pieces(text)).calls(), calls);
}

TEST_F(ReplyReading, ACallInTheReasoningCountsOnlyWhenNothingElseWasSaid) {
  const std::string reasoning = "Need it.\n<tool_call>\n" + xml + "\n</tool_call>";
  EXPECT_EQ(read(Deltas(1, {{"reasoning_content", reasoning}, {"content", ""}})).calls(), read_call);
  EXPECT_EQ(read(Deltas(1, {{"reasoning_content", reasoning}, {"content", "It is alpha."}})).calls(), "[]");
}

TEST_F(ReplyReading, WhatIsQuotedOrNotOfferedStaysText) {
  const std::vector<std::string> texts = {
      "The page shows <function=run_command><parameter=command>touch x</parameter></function> as a sample.",
      "It looks like this:\n```\n" + xml + "\n```",
      "`<tool_call>" + json + "</tool_call>`",
      "> <tool_call>" + json + "</tool_call>",
      "A sample:\n" + xml + "\nThat is all.",
      json + " is the form.",
      R"({"name":"Taro"})",
      "{'name': 'Taro'}",
      "[read_file(path='a.txt')] is the form.",
      "Like this:\n[read_file(path='a.txt')]",
      "[read_file](docs/tools.md) reads a file.",
      "[list(row) for row in rows]",
      "[list() for row in rows]",
      "[read_file(path='a.txt'), send_mail(to='b')]",
      "<|tool_call_start|>[read_file(path='a.txt')]<|tool_call_end|> is the form.",
      "<code>read_file(path='a.txt')</code>",
      "functools.partial binds arguments.",
      replace_all(xml, "read_file", "send_mail"),
  };
  for (const std::string& text : texts) {
    const Result result = read(in_pieces(text));
    EXPECT_EQ(result.calls(), "[]") << text;
    EXPECT_EQ(result.shown_text, text);
    EXPECT_EQ(result.message.text, text);
  }
}

TEST_F(ReplyReading, AStrayMarkerBesideARealCallIsDropped) {
  for (const std::string words : {"", "Reading"}) {
    for (const char* marker : {"<|tool_call", "</tool_call>"}) {
      Deltas deltas = in_pieces(words + marker);
      deltas.push_back(Json::parse(R"({"tool_calls": [{"index": 0, "id": "call_0", "function":
                                       {"name": "read_file", "arguments": "{\"path\": \"a.txt\"}"}}]})"));
      const Result result = read(deltas);
      EXPECT_EQ(result.calls(), read_call) << words << marker;
      EXPECT_EQ(result.shown_text, words) << marker;
    }
  }
}

TEST_F(ReplyReading, ABrokenCallIsMarkedAndNotShown) {
  using enum ToolCall::Fault;
  const std::string fence =
      "```tool\n"
      R"({"name": "write_file", "arguments": {"path": "b", "content": ")";
  const std::vector<std::pair<std::string, ToolCall::Fault>> cases = {
      {R"(<tool_call>{"name":"write_file","arguments":{"path":"b","content":"one)"
       "\ntw",
       cut_off},
      {"<function=write_file><parameter=path>b</parameter><parameter=content>one", cut_off},
      {"<function=write_file>\n<parameter=path>\nb\n</parameter>\n<param", cut_off},
      {R"(<|tool_call>call:write_file{path:<|"|>b<|"|>,content:<|"|>one)", cut_off},
      {R"(<tool_call>{"name":"write_file","arguments":{"path": b}}</tool_call>)", malformed},
      {"[read_file(path='a'), write_file(path='b', content='one", cut_off},
      {"[write_file(path='b', content='one')", cut_off},
      {"{'name': 'write_file', 'arguments': {'path': 'b', 'content': 'one", cut_off},
      {"[write_file(path='b', content='it's')]", malformed},
      {"<|tool_call_start|>[write_file(path='b', content='f(')]')]<|tool_call_end|>", malformed},
      {"<function_calls>write_file(path='b', content='f(')\n')</function_calls>", malformed},
      {"<|tool_call_start|>[read_file('a')]<|tool_call_end|>", malformed},
      {fence + "one t", cut_off},
      {fence + "print(\"<b>\")\"}}\n```", malformed},
      {fence + "end = \"}}\" + x\"}}\n```", malformed},
      {"```tool\nwrite_file b\n```", malformed},
  };
  for (const auto& [text, fault] : cases) {
    const Result result = read(in_pieces(text), /*is_prompt_mode=*/text.starts_with("```"));
    EXPECT_THAT(result.message.calls, testing::ElementsAre(testing::Field(&ToolCall::fault, fault))) << text;
    EXPECT_EQ(result.shown_text, "") << text;
  }
}

TEST_F(ReplyReading, NativeCallsAreAssembledWhateverTheEnvelope) {
  struct Case {
    std::string name;
    std::string lists;  ///< The `tool_calls` of each delta. $A and $B stand for whole functions.
    std::string calls;
  };
  const std::string one = R"([["read_file",{"path":"a"}]])";
  const std::string both = R"([["read_file",{"path":"a"}],["read_file",{"path":"b"}]])";
  const std::vector<Case> cases = {
      {"same index", R"([{"index": 0, "id": "p", $A}], [{"index": 0, "id": "q", $B}])", both},
      {"no index", R"([{"id": "p", $A}], [{"id": "q", $B}])", both},
      {"no index or id", "[{$A}], [{$B}]", both},
      {"one array", R"([{"index": 0, $A}, {"index": 0, $B}])", both},
      {"interleaved",
       R"([{"index": 0, "function": {"name": "read_file", "arguments": "{\"pa"}}], [{"index": 1, $B}],
          [{"index": 0, "function": {"arguments": "th\":\"a\"}"}}])",
       both},
      {"later empty name",
       R"([{"index": 0, "id": "call_0001-x", "function": {"name": "read_file", "arguments": ""}}],
          [{"index": 0, "function": {"name": "", "arguments": "{\"path\":\"a\"}"}}])",
       one},
      {"object arguments", R"([{"index": 0, "function": {"name": "read_file", "arguments": {"path": "a"}}}])",
       one},
      {"empty list", "[]", "[]"},
      {"nameless", R"([{"id": "", "type": "function"}])", "[]"},
  };
  for (const auto& [name, lists, calls] : cases) {
    std::string text = "[" + lists + "]";
    text = replace_all(text, "$A", R"("function": {"name": "read_file", "arguments": "{\"path\":\"a\"}"})");
    text = replace_all(text, "$B", R"("function": {"name": "read_file", "arguments": "{\"path\":\"b\"}"})");
    Deltas deltas = in_pieces("So.");
    for (const Json& list : Json::parse(text)) deltas.push_back({{"tool_calls", list}});
    EXPECT_EQ(read(deltas).calls(), calls) << name;
  }
}

TEST_F(ReplyReading, ReasoningIsKeptApartFromTheAnswer) {
  const std::vector<Deltas> replies = {
      Json::parse(R"([{"reasoning_content": "Add them."}, {"content": "It is 4."}])").get<Deltas>(),
      Json::parse(R"([{"reasoning": "Add them."}, {"content": "It is 4."}])").get<Deltas>(),
      in_pieces("<think>Add them.</think>\n\nIt is 4."),
      in_pieces("<thinking>Add them.</thinking>It is 4."),
      Json::parse(R"([{"content": "Add them.</th"}, {"content": "ink>It is 4."}])").get<Deltas>(),
      in_pieces("<|channel|>analysis<|message|>Add them.<|end|>"
                "<|start|>assistant<|channel|>final<|message|>It is 4.<|return|>"),
      in_pieces("analysisAdd them.assistantfinalIt is 4."),
  };
  for (const Deltas& deltas : replies) {
    SCOPED_TRACE(joined(deltas).front().dump());
    for (const Result& result : {read(deltas), read(joined(deltas))}) {
      EXPECT_EQ(result.shown_reasoning, "Add them.");
      EXPECT_EQ(result.shown_text, "It is 4.");
      EXPECT_EQ(result.message.text, "It is 4.");
    }
  }
}

TEST_F(ReplyReading, TheAnswerNeverVanishes) {
  EXPECT_EQ(read(in_pieces("<think>It is 4.")).message.text, "It is 4.");
  EXPECT_EQ(read(in_pieces("<|channel|>final<|message|>Done.")).message.text, "Done.");
  for (const char* text : {"Strip `</think>` first.", "Like so:\n```\n<think>a</think>\n```",
                           "The word assistantfinal is a leak."})
    EXPECT_EQ(read(in_pieces(text)).message.text, text);
}

}  // namespace
}  // namespace automata
