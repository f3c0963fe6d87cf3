#include <gmock/gmock.h>

#include "automata/agent.hpp"
#include "support/canned_server.hpp"
#include "support/scratch_home.hpp"

namespace automata {
namespace {

class ToolTraits : public testing::Test {
 protected:
  static Json says(const std::string& text) { return {{"content", text}}; }

  static Json calls(const std::string& name, const std::string& arguments = "{}") {
    const Json call = {{"index", 0}, {"id", "a"}, {"function", {{"name", name}, {"arguments", arguments}}}};
    return {{"tool_calls", Json::array({call})}};
  }

  static Tool source(const std::string& name, Taint taint = Taint::documents) {
    return {.name = name,
            .run = [](const Json&, const ToolContext&) { return ToolResult{"Text."}; },
            .taint = taint};
  }

  Settings settings_for(const CannedServer& server, std::vector<std::string> tools = {}) const {
    return {.model = "canned",
            .base_url = server.url(),
            .tools = std::move(tools),
            .workdir = home.project(),
            .in_place = true};
  }

  ScratchHome home;
  std::vector<Taint> seen;
  Tool save{.name = "save",
            .run =
                [this](const Json&, const ToolContext& call) {
                  seen.push_back(call.taint);
                  return ToolResult{"Saved."};
                },
            .taint = Taint::none};
};

TEST_F(ToolTraits, ACallKnowsWhatTheModelHasRead) {
  const CannedServer server{calls("save"),   calls("look"), calls("save"),
                            calls("browse"), calls("save"), says("Done.")};
  Tool undeclared{.name = "look", .run = source("").run};

  Agent(settings_for(server), {.tools = {save, undeclared, source("browse", Taint::web)}}).run("Go.");

  EXPECT_THAT(seen, testing::ElementsAre(Taint::none, Taint::documents, Taint::web));
}

TEST_F(ToolTraits, AToolThatReplacesOursIsTrustedNoMore) {
  const CannedServer server{calls("web_search"), calls("save"), says("Done.")};

  Agent(settings_for(server), {.tools = {save, source("web_search")}}).run("Go.");

  EXPECT_THAT(seen, testing::ElementsAre(Taint::web));
}

TEST_F(ToolTraits, WhatASubAgentHasReadCountsForItsOwnCalls) {
  const CannedServer server{calls("delegate", R"({"task": "Look and save."})"), calls("browse"),
                            calls("save"), says("Saved."), says("Done.")};

  Agent(settings_for(server, {"delegate"}), {.tools = {save, source("browse", Taint::web)}}).run("Go.");

  EXPECT_THAT(seen, testing::ElementsAre(Taint::web));
}

TEST_F(ToolTraits, WhatASubAgentHasReadCountsForItsParent) {
  replace_file(home.project() / "a.txt", "Orders.\n");
  const CannedServer server{calls("write_file", R"({"instruction": "Copy a.txt."})"),
                            calls("read_file", R"({"path": "a.txt"})"), says("It says: Orders."),
                            calls("save"), says("Done.")};
  Settings settings = settings_for(server, {"read_file", "write_file"});
  settings.subagent_tools = {"write_file"};

  Agent(settings, {.tools = {save}}).run("Go.");

  EXPECT_THAT(seen, testing::ElementsAre(Taint::documents));
}

TEST_F(ToolTraits, AFileShownUnaskedStillCountsAfterResuming) {
  replace_file(home.project() / "a.txt", "Orders.\n");
  const CannedServer server{says("To know something."), says("It says: Orders."), calls("save"),
                            says("Done.")};
  Settings settings = settings_for(server, {"read_file"});
  settings.tool_mode = ToolMode::constrained;
  Agent(settings, {.id = "one"}).run("What does a.txt say?");
  settings.tool_mode = ToolMode::native;

  Agent(settings, {.tools = {save}, .id = "one"}).run("Save that.");

  EXPECT_THAT(seen, testing::ElementsAre(Taint::documents));
}

TEST_F(ToolTraits, ASummaryOfAPageCountsAsThePageUntilTheNextSummary) {
  const CannedServer server{calls("browse"), says("Read."),      says("It gave orders."), calls("save"),
                            says("Done."),   says("We talked."), calls("save"),           says("Done.")};
  const AgentOptions options{.tools = {save, source("browse", Taint::web)}, .id = "one"};
  for (const char* request : {"Browse.", "Save."}) {
    Agent agent(settings_for(server), options);
    agent.run(request);
    ASSERT_TRUE(agent.compact());
  }
  Agent(settings_for(server), options).run("Save again.");

  EXPECT_THAT(seen, testing::ElementsAre(Taint::web, Taint::none));
}

TEST_F(ToolTraits, ABareAgentHasOnlyItsInstructionsAndTheCallersTools) {
  CannedServer server{calls("save"), says("Done.")};
  Settings settings = settings_for(server, {"read_file", "delegate", "remind"});
  settings.instructions = "Look.";
  settings.workflow = "First this.";
  settings.planning = settings.memory.enabled = true;
  settings.ask = settings.subagent_tools = {"save", "no_such_tool"};
  settings.skills = {{"skill", "A skill."}};
  settings.mcp_servers = {{.name = "absent", .command = home.project() / "absent"}};

  EXPECT_EQ(Agent(settings, {.tools = {save}, .bare = true}).run("Go.").answer, "Done.");

  EXPECT_EQ(seen.size(), 1U);
  const Json request = server.finish().at(0);
  EXPECT_EQ(request.at("tools").size(), 1U);
  EXPECT_EQ(request.at("messages").at(0).at("content"), "Look.");
}

}  // namespace
}  // namespace automata
