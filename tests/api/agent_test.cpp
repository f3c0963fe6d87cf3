#include "automata/agent.hpp"

#include <gmock/gmock.h>

#include <latch>

#include "automata/make_tool.hpp"
#include "media/pixels.hpp"
#include "support/canned_server.hpp"
#include "support/scratch_home.hpp"

namespace automata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PublicApi : public testing::Test {
 protected:
  static Json says(const std::string& text) { return {{"content", text}}; }

  static Json calls_double() {
    return Json::parse(R"({"tool_calls": [{"index": 0, "id": "a", "type": "function",
                           "function": {"name": "double", "arguments": "{\"number\": 21}"}}]})");
  }

  Settings settings_for(const CannedServer& server) const {
    return {.model = "canned",
            .base_url = server.url(),
            .tools = {},
            .workdir = home.project(),
            .in_place = true};
  }

  Agent agent_with(const CannedServer& server, decltype(Tool::run) run) {
    const Tool tool{.name = "double",
                    .description = "Doubles a number.",
                    .parameters = Json::parse(R"({"type": "object", "required": ["number"],
                                                  "properties": {"number": {"type": "integer"}}})"),
                    .run = std::move(run)};
    const auto record = [this](const Event& event) { events.push_back(to_json(event).at("type")); };
    return Agent(settings_for(server), {.on_event = record, .tools = {tool}});
  }

  ScratchHome home;
  std::vector<std::string> events;
};

TEST_F(PublicApi, ALambdaIsATool) {
  CannedServer server{calls_double(), says("It is 42.")};
  Agent agent = agent_with(server, [](const Json& arguments, const ToolContext& context) {
    context.show("doubling\n");
    return ToolResult{std::to_string(arguments.at("number").get<int>() * 2)};
  });

  const Outcome outcome = agent.run("Double 21.");

  ASSERT_EQ(outcome.status, Outcome::Status::done) << outcome.reason;
  EXPECT_EQ(outcome.answer, "It is 42.");
  const std::vector<Json> requests = server.finish();
  EXPECT_EQ(requests.at(0).at("tools").at(0).at("function").at("name"), "double");
  EXPECT_EQ(requests.at(1).at("messages").back().at("content"), "42");
  std::erase(events, "call_draft");
  EXPECT_THAT(events, ElementsAre("conversation_started", "turn_started", "request_started", "reply_finished",
                                  "tool_started", "tool_output", "tool_finished", "request_started", "text",
                                  "reply_finished", "turn_finished"));
}

TEST_F(PublicApi, WhatAToolThrowsIsToldToTheModel) {
  CannedServer server{calls_double(), says("It broke.")};
  Agent agent = agent_with(
      server, [](const Json&, const ToolContext&) -> ToolResult { throw std::runtime_error("out of twos"); });

  EXPECT_EQ(agent.run("Double 21.").answer, "It broke.");
  EXPECT_THAT(server.finish().at(1).at("messages").back().dump(), HasSubstr("out of twos"));
}

TEST_F(PublicApi, CancellingReachesTheToolAndEndsOnlyThatTurn) {
  CannedServer server{calls_double(), says("Still here.")};
  std::stop_source source;
  Agent agent = agent_with(server, [&](const Json&, const ToolContext& context) {
    const std::jthread other([&] { source.request_stop(); });
    sleep_or_throw(Seconds(20), context.stop);
    return ToolResult{"too late"};
  });

  EXPECT_EQ(agent.run("Double 21.", source.get_token()).status, Outcome::Status::interrupted);
  EXPECT_EQ(events.back(), "turn_finished");
  EXPECT_EQ(agent.run("Are you there?").answer, "Still here.");
  EXPECT_THAT(server.finish().at(1).dump(), testing::Not(HasSubstr("too late")));
}

TEST_F(PublicApi, AttachmentsMayBeBytesAndOneThatFailsStoresNothing) {
  CannedServer server{says("Seen.")};
  Agent agent(settings_for(server));
  const std::vector<Attachment> good = {{"n.csv", "a,b\n"}, {"", encode_png({{1, 1}, {255, 0, 0}})}};

  EXPECT_THAT(agent.run_with("Look.", {good[0], {"missing.pdf"}}).reason, HasSubstr("missing.pdf"));
  EXPECT_THAT(list_conversations(settings_for(server)), testing::IsEmpty());
  EXPECT_EQ(agent.run_with("Look.", good).answer, "Seen.");
  EXPECT_THAT(agent.history(), ElementsAre(testing::FieldsAre("Look.", "Seen.")));
  const Json parts = server.finish().at(0).at("messages").back().at("content");
  EXPECT_THAT(parts.at(0).dump(), HasSubstr("data:image/png;base64,"));
  EXPECT_THAT(parts.at(1).at("text").get<std::string>(), HasSubstr("n.csv:\n```\na,b\n```"));
}

TEST_F(PublicApi, AToolsImagesAreShownAsFarAsTheyCanBe) {
  CannedServer server{calls_double(), says("Red.")};
  Agent agent = agent_with(server, [](const Json&, const ToolContext& context) {
    ToolResult result{.text = context.sees_images ? "Drawn." : "Blind.",
                      .images = std::vector<Image>(10, {encode_png({{1, 1}, {255, 0, 0}})})};
    result.images[1] = {"rubbish"};
    return result;
  });

  EXPECT_EQ(agent.run("Draw.").answer, "Red.");
  const Json messages = server.finish().at(1).at("messages");
  EXPECT_THAT(messages.at(3).at("content").get<std::string>(),
              testing::AllOf(HasSubstr("Drawn."), HasSubstr("Image 2 is not"), HasSubstr("first 8 of 10")));
  EXPECT_EQ(messages.back().at("content").size(), 7U + 1);
}

TEST_F(PublicApi, ManyAgentsWorkAtOnce) {
  constexpr int kAgents = 16;
  std::latch all_in_their_tools(kAgents);
  const auto work = [&](const std::string& name) {
    CannedServer server{calls_double(), says(name)};
    bool has_arrived = false;
    const Tool tool = make_tool("double", "Doubles a number.", {{"number"}}, [&](int) {
      has_arrived = true;
      all_in_their_tools.arrive_and_wait();
      return name;
    });
    Agent agent(settings_for(server), {.tools = {tool}});
    const Outcome outcome = agent.run("Double 21.");
    if (!has_arrived) all_in_their_tools.count_down();
    ASSERT_EQ(outcome.answer, name) << outcome.reason;
    EXPECT_EQ(server.finish().at(1).at("messages").back().at("content"), name);
  };
  std::vector<std::jthread> threads(kAgents);
  for (int at = 0; at < kAgents; ++at) threads[at] = std::jthread(work, "agent " + std::to_string(at));
  threads.clear();

  EXPECT_EQ(list_conversations({.workdir = home.project(), .in_place = true}).size(), kAgents);
}

TEST_F(PublicApi, AFailureIsInTheOutcome) {
  const CannedServer server{};
  const Outcome outcome = Agent(settings_for(server)).run("Hello.");
  EXPECT_EQ(outcome.status, Outcome::Status::failed);
  EXPECT_THAT(outcome.reason, HasSubstr("404"));
}

TEST_F(PublicApi, AConversationIsOpenInOneAgentAtATime) {
  const CannedServer server{says("Hello.")};
  Agent first(settings_for(server));
  first.run("Hi.");
  const AgentOptions resuming{.resume = list_conversations(settings_for(server)).at(0).id};

  EXPECT_THROW(Agent(settings_for(server), resuming), Error);
  first.reset();
  EXPECT_THAT(Agent(settings_for(server), resuming).history(),
              ElementsAre(testing::FieldsAre("Hi.", "Hello.")));
}

TEST_F(PublicApi, AProvisioningScriptTurnsAutoStartOnUnlessTheSettingsNameAServer) {
  const auto starts = [&](std::string_view text) {
    replace_file(home.project() / "agent.toml", text);
    return load_settings({.folder = home.project(), .provision_script = "provision"}).auto_start;
  };
  EXPECT_TRUE(starts("max_steps = 3"));
  EXPECT_FALSE(starts("auto_start = false"));
  EXPECT_FALSE(starts("base_url = 'http://localhost:1234/v1'"));
}

}  // namespace
}  // namespace automata
