// However a reply is cut into chunks, the same is shown and the same is stored.

#include <gmock/gmock.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "model/calls/recovery.hpp"
#include "model/calls/text_form.hpp"
#include "model/constrained/step_text.hpp"
#include "model/random_text.hpp"

namespace automata {
namespace {

using Wrapper = std::function<Model(Model)>;

Model streaming(const std::vector<std::string>& pieces) {
  return [pieces](const Request&, const Listener& notify, const std::stop_token&) {
    Reply reply;
    for (const std::string& piece : pieces) {
      reply.message.text += piece;
      notify(event::Text{piece});
    }
    return reply;
  };
}

Json outcome_of(const Wrapper& wrap, const std::vector<std::string>& pieces) {
  const Json parameters = {{"properties", {{"path", {{"type", "string"}}}}}};
  const Request request{.messages = {{.text = "Go."}}, .tools = {{"read_file", "Reads.", parameters}}};
  std::string shown;
  const auto listen = [&](const Event& event) {
    if (const auto* piece = std::get_if<event::Text>(&event)) shown += piece->text;
    if (std::holds_alternative<event::ReplyDiscarded>(event)) shown.clear();
  };
  const Message message = wrap(streaming(pieces))(request, listen, {}).message;
  Json calls = Json::array();
  for (const ToolCall& call : message.calls) calls.push_back({call.name, call.arguments, call.fault});
  return {{"shown", trim_end(shown)},
          {"text", trim_end(message.text)},
          {"reasoning", message.reasoning},
          {"written", message.written},
          {"calls", calls}};
}

void expect_any_split_alike(const Wrapper& wrap, const std::function<std::string(RandomText&)>& write) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomText random(seed);
    const std::string text = write(random);
    const Json whole = outcome_of(wrap, {text});
    ASSERT_EQ(dump(outcome_of(wrap, random.split(text))), dump(whole)) << text;
    ASSERT_EQ(text_at(whole, "shown"), text_at(whole, "text")) << text;
  }
}

std::string with_call_markup(RandomText& random) {
  return random.join({"Look.",
                      "so ",
                      "\n",
                      "\n",
                      "`",
                      "```",
                      "```tool\n",
                      "> ",
                      "あ。",
                      "{",
                      "[",
                      "<tool_call>",
                      "</tool_call>",
                      "<|tool_call",
                      "call:read_file{path:a}",
                      "read_file",
                      "(path='a')]",
                      "[read_file(path='a')]",
                      "<|tool_call_start|>",
                      "<|tool_call_end|>",
                      "Action:\n```json",
                      "[TOOL_CALLS]read_file[ARGS]{}",
                      R"({"name":"read_file","arguments":{"path":"a"}})",
                      "<function=read_file><parameter=path>a</parameter></function>"});
}

std::string with_json_escapes(RandomText& random) {
  return random.join({"a", "あ", " ", ",", R"(\n)", R"(\")", R"(\\)", R"(\u3042)", R"(\ud83d\ude00)", "}"});
}

TEST(AnySplit, ThoughtSplitter) {
  expect_any_split_alike(with_thoughts_apart, [](RandomText& random) {
    return random.join({"<think>",
                        "</think>",
                        "<thinking>",
                        "</thinking>",
                        "<|channel>thought",
                        "<channel|>",
                        "<|channel|>analysis<|message|>",
                        "<|channel|>final<|message|>",
                        "<|end|>",
                        "analysis",
                        "assistantfinal",
                        "<tool_call>",
                        "{",
                        "<",
                        "`",
                        "```",
                        "\n",
                        " ",
                        "word",
                        "あ"});
  });
}

TEST(AnySplit, CallRecovery) {
  const auto recovering = [](const Model& inner) -> Model {
    return [inner](const Request& request, const Listener& notify, const std::stop_token& stop) {
      return complete_with_recovery(inner, request, {request.tools}, notify, stop);
    };
  };
  expect_any_split_alike(recovering, with_call_markup);
}

TEST(AnySplit, PromptMode) {
  expect_any_split_alike([](const Model& inner) { return in_prompt_mode(inner, true); }, with_call_markup);
}

TEST(AnySplit, SchemaSteps) {
  expect_any_split_alike(in_schema_mode, [](RandomText& random) {
    std::string step = R"({"thought": ")" + with_json_escapes(random);
    step += random.below(2) == 0 ? R"(", "answer": ")" : R"(","action":"read_file","arguments":{"path":")";
    step += with_json_escapes(random) + (contains(step, "action") ? "\"}}" : "\"}");
    return random.below(4) == 0 ? step.substr(0, 1 + random.below(step.size())) : step;
  });
}

TEST(SchemaSteps, ProseThatQuotesAStepIsShownOnce) {
  const std::string prose = R"(I would write {"answer": "Yes"} there.)";
  EXPECT_EQ(text_at(outcome_of(in_schema_mode, {prose}), "shown"), prose);
}

TEST(AnySplit, GrammarSteps) {
  const auto wrap = [](const Model& inner) { return in_grammar_mode(inner); };
  expect_any_split_alike(wrap, [](RandomText& random) {
    return random.join({"Thought: ", "Action: ", "Answer: ", "A", "read_file", " a.txt", "\n", "```", "あ"});
  });
}

TEST(AnySplit, JsonStringsDecodeAsAParserWould) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomText random(seed);
    const std::string escaped = with_json_escapes(random);
    DraftDecoder decoder;
    std::string decoded;
    for (const std::string& piece : random.split(escaped)) decoded += decoder.add(piece);
    ASSERT_EQ(decoded, Json::parse('"' + escaped + '"').get<std::string>()) << escaped;
  }
}

TEST(AnySplit, ACapitalUBeginsNoSurrogatePair) { EXPECT_EQ(DraftDecoder().add(R"(C:\Ud89)"), R"(C:\Ud89)"); }

}  // namespace
}  // namespace automata
