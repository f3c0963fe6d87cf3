#include "model/client/family.hpp"

#include <gtest/gtest.h>

#include "base/json.hpp"
#include "model/calls/python_literal.hpp"
#include "model/calls/recovery.hpp"
#include "model/client/request_body.hpp"
#include "model/client/sampling.hpp"
#include "model/client/wire_messages.hpp"

namespace automata {
namespace {

ServerInfo serving(const char* model, const Dialect& dialect = dialect::kVllm) {
  return {.dialect = dialect, .model = model};
}

Json wire_messages(const Request& request, const ServerInfo& server) {
  return Json::parse(MessageWriter().write(request, server));
}

TEST(Family, IsKnownByNameWhereNoTemplateIsShown) {
  const std::pair<const char*, const char*> cases[] = {
      {"mlx-community/Qwen3.5-9B-4bit", "Qwen3.5"},
      {"qwen3.6:27b", "Qwen3.6"},
      {"google/gemma-4-31B-it", "Gemma 4"},
      {"gpt-oss:20b", "gpt-oss"},
      {"zai-org/GLM-4.5-Air", "GLM-4.5"},
      {"glm-4.7-flash", "GLM-4.7"},
      {"mistralai/Mistral-Small-4-119B", "Mistral with reasoning"},
      {"devstral-small-2", "Mistral"},
      {"Meta-Llama-3.1-8B-Instruct", "Llama 3"},
      {"LiquidAI/LFM2.5-1.2B-Instruct", "LFM2"},
      {"/models/qwen3.5/gemma-4-E4B/weights", "Gemma 4"},
      {"gemma3:4b", ""},
      {"qwen3:4b", ""},
      {"codellama-34b", ""},
      {"medgemma-4b-it", ""},
      {"", ""}};
  for (const auto& [model, family] : cases) EXPECT_EQ(family_of(serving(model)).name, family) << model;
}

TEST(Family, TheTemplateOutweighsTheNameAndTheNameTheArchitecture) {
  ServerInfo server = serving("mine");
  server.architecture = "qwen3_5_moe";
  EXPECT_EQ(family_of(server).name, "Qwen3.6");
  server.model_source = "Qwen/Qwen3.5-35B-A3B";
  EXPECT_EQ(family_of(server).name, "Qwen3.5");
  server.chat_template = "{{ '<|turn>' }}{{ '<|tool_call>' }}";
  EXPECT_EQ(family_of(server).name, "Gemma 4");
  server.chat_template = "{{ messages }}";
  EXPECT_EQ(family_of(server).name, "");
}

TEST(Family, ItsCallsAreFoundInText) {
  for (const Family& family : families()) {
    std::string_view text = family.calls.opener;
    EXPECT_TRUE(consume_marker(text, call_openers())) << family.name;
  }
}

TEST(Family, PythonArgumentsAreReadBackAsTheyWere) {
  const Json arguments =
      Json::parse(R"({"a": "it's \"日本\"\n\\", "b": [true, null, 1.5], "c": {"d": false}})");
  EXPECT_EQ(read_python_arguments(write_python_arguments(arguments)).value, arguments);
}

Request two_turns(bool thinking) {
  using enum Message::Role;
  const ToolCall first{"aaaaaaaaa", "read_file", {{"path", "a"}}};
  const ToolCall second{"bbbbbbbbb", "read_file", {{"path", "b"}}};
  return {
      .messages = {{.text = "One."},
                   {.role = assistant, .text = "Looking.", .reasoning = "Both.\n", .calls = {first, second}},
                   {.role = tool, .text = "A", .call_id = first.id},
                   {.role = tool, .text = "B", .call_id = second.id},
                   {.role = assistant, .text = "OK.", .is_filler = true},
                   {.text = "Two."},
                   {.role = assistant, .text = "Done.", .reasoning = "Easy."}},
      .max_tokens = 1000,
      .thinking = thinking};
}

std::string roles_of(const Json& messages) {
  std::string initials;
  for (const Json& message : messages) initials += text_at(message, "role").front();
  return initials;
}

TEST(WireMessages, AnUnknownModelGetsThemAsTheyAre) {
  const Json messages = wire_messages(two_turns(false), serving("mine"));
  EXPECT_EQ(roles_of(messages), "suattaua");
  EXPECT_EQ(messages[2]["content"], "Looking.");
  EXPECT_EQ(messages[2]["reasoning"], "Both.\n");
}

TEST(WireMessages, AWriterThatHasWrittenOthersWritesTheSame) {
  using Change = void (*)(Request&);
  MessageWriter writer;
  Request request = two_turns(true);
  for (const Change change : std::initializer_list<Change>{
           [](Request&) {}, [](Request& next) { next.messages[0].text += "!"; },
           [](Request& next) { next.messages[1].reasoning += "!"; },
           [](Request& next) { next.messages[1].calls[0].arguments["more"] = 1; },
           [](Request& next) { next.messages[2].call_id += "!"; },
           [](Request& next) { next.messages[0].images = {{.bytes = std::make_shared<std::string>("PNG")}}; },
           [](Request& next) { next.messages[0].images.clear(); },
           [](Request& next) { next.messages[0].role = Message::Role::assistant; },
           [](Request& next) { next.messages.erase(next.messages.begin()); }}) {
    change(request);
    EXPECT_EQ(writer.write(request, serving("mine")), MessageWriter().write(request, serving("mine")));
  }
  const ServerInfo other = serving("mine", dialect::kLlamaCpp);
  EXPECT_EQ(writer.write(request, other), MessageWriter().write(request, other));
}

TEST(WireMessages, QwenKeepsEarlierThoughtsInTheTextUnlessItsTemplateCanBeToldTo) {
  for (const ServerInfo& server :
       {serving("qwen3.5", dialect::kMlxLm), serving("qwen3.6", dialect::kMlxVlm)}) {
    const Json messages = wire_messages(two_turns(true), server);
    EXPECT_EQ(roles_of(messages), "suattua");
    EXPECT_EQ(messages[2]["content"], "<think>\nBoth.\n</think>\n\nLooking.");
    EXPECT_EQ(messages[6]["content"], "Done.");
  }
  for (const ServerInfo& server : {serving("qwen3.6", dialect::kMlxLm), serving("qwen3.5", dialect::kOllama)})
    EXPECT_EQ(wire_messages(two_turns(true), server)[2]["content"], "Looking.");
}

TEST(WireMessages, GemmaGetsNoTextBesideACallAndThoughtsOnlyWhileItThinks) {
  const Json on = wire_messages(two_turns(true), serving("gemma-4", dialect::kMlxLm))[2];
  EXPECT_EQ(on["content"], "");
  EXPECT_EQ(on["reasoning_content"], "Both.");
  EXPECT_FALSE(
      wire_messages(two_turns(false), serving("gemma-4", dialect::kMlxLm))[2].contains("reasoning_content"));
}

TEST(WireMessages, ATemplateForOneCallGetsEachBeforeItsResult) {
  const Json messages = wire_messages(two_turns(false), serving("llama3.1"));
  EXPECT_EQ(roles_of(messages), "suatataua");
  for (const int at : {2, 4}) {
    ASSERT_EQ(messages[at]["tool_calls"].size(), 1);
    EXPECT_EQ(messages[at]["tool_calls"][0]["id"], messages[at + 1]["tool_call_id"]);
  }
}

TEST(WireMessages, CallsStandInTheTextForATemplateThatLeavesThemOut) {
  ServerInfo server = serving("", dialect::kLlamaCpp);
  server.chat_template = "<|im_start|> List of tools: ";
  const Json reply = wire_messages(two_turns(false), server)[2];
  EXPECT_EQ(reply["content"],
            R"(Looking.<|tool_call_start|>[read_file(path="a"), read_file(path="b")]<|tool_call_end|>)");
  EXPECT_FALSE(reply.contains("tool_calls"));
  server.chat_template += "message.tool_calls";
  EXPECT_EQ(wire_messages(two_turns(false), server)[2]["tool_calls"].size(), 2);
}

TEST(RequestBody, AFamilyThatIsSwitchedByEffortGetsThatOnEveryServer) {
  for (const Dialect& each : {dialect::kLlamaCpp, dialect::kOllama, dialect::kVllm, dialect::kMlxVlm}) {
    EXPECT_EQ(request_fields(two_turns(false), {}, serving("gpt-oss", each), {})["reasoning_effort"], "low");
    EXPECT_EQ(request_fields(two_turns(true), {}, serving("gpt-oss", each), {})["reasoning_effort"],
              "medium");
  }
  const Json body = request_fields(two_turns(false), {}, serving("gpt-oss", dialect::kMlxLm), {});
  EXPECT_EQ(body["chat_template_kwargs"]["reasoning_effort"], "low");
}

TEST(RequestBody, ATemplateThatIsNotShownIsToldToKeepThoughtsInItsFamilysWord) {
  const auto arguments = [](const char* model) {
    return request_fields(two_turns(true), {}, serving(model, dialect::kMlxLm), {})["chat_template_kwargs"];
  };
  EXPECT_EQ(arguments("qwen3.6"), Json({{"enable_thinking", true}, {"preserve_thinking", true}}));
  EXPECT_EQ(arguments("glm-4.7"), Json({{"enable_thinking", true}, {"clear_thinking", false}}));
  EXPECT_EQ(arguments("mine"), Json({{"enable_thinking", true}}));
}

TEST(RequestBody, TheThinkingBudgetGrowsWithTheReplysLimit) {
  for (const auto& [limit, budget] : {std::pair{1000, 500}, {8192, 4096}, {16384, 4096}, {65536, 16384}})
    EXPECT_EQ(thinking_budget({.max_tokens = limit}), budget);
}

TEST(Sampling, TheMakersAdviceReachesEachServerInItsOwnWords) {
  const std::pair<Dialect, const char*> cases[] = {
      {dialect::kLlamaCpp, R"(, "top_k": 20, "min_p": 0.0, "repeat_penalty": 1.0})"},
      {dialect::kLmStudio, R"(, "top_k": 20, "min_p": 0.0, "repeat_penalty": 1.0})"},
      {dialect::kVllm, R"(, "top_k": 20, "min_p": 0.0, "repetition_penalty": 1.0})"},
      {dialect::kMlxLm, R"(, "top_k": 20, "min_p": 0.0, "repetition_penalty": 1.0})"},
      {dialect::kMlxVlm, R"(, "top_k": 20, "min_p": 0.0, "repetition_penalty": 1.0})"},
      {dialect::kOllama, "}"},
      {dialect::kOther, "}"}};
  for (const auto& [each, rest] : cases) {
    EXPECT_EQ(
        sampling_fields({}, {}, serving("qwen3.5", each)),
        Json::parse(std::string(R"({"temperature": 0.2, "top_p": 0.8, "presence_penalty": 1.5)") + rest))
        << each.name;
  }
}

TEST(Sampling, TheSettingsOutweighTheAdvice) {
  Settings settings;
  settings.uses_model_temperature = true;
  settings.top_k = 5;
  const Json fields = sampling_fields({.thinking = true}, settings, serving("qwen3.6"));
  EXPECT_EQ(fields["temperature"], 0.6);
  EXPECT_EQ(fields["top_p"], 0.95);
  EXPECT_EQ(fields["top_k"], 5);
  EXPECT_EQ(sampling_fields({}, settings, serving("mine", dialect::kOther)), Json({{"top_k", 5}}));
}

TEST(Sampling, AChoiceIsGreedyAndARetryNoColderThanTheSettings) {
  EXPECT_EQ(sampling_fields({.choices = {"a", "b"}}, {}, serving("qwen3.5")), Json({{"temperature", 0}}));
  Settings settings;
  const Request again{.guide = {.resampling = Resampling{0.8, 7}}};
  EXPECT_EQ(sampling_fields(again, settings, serving("mine")), Json({{"temperature", 0.8}, {"seed", 7}}));
  settings.temperature = 1.1;
  EXPECT_EQ(sampling_fields(again, settings, serving("mine"))["temperature"], 1.1);
}

}  // namespace
}  // namespace automata
