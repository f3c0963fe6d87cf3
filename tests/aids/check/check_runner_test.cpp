// Time limits, with a run_command that says at once whether it has run out of time.
#include <gmock/gmock.h>

#include <deque>

#include "automata/agent.hpp"
#include "support/canned_server.hpp"
#include "support/scratch_project.hpp"

namespace automata {
namespace {

class SlowCheck : public testing::Test {
 protected:
  static Json writes(const std::string& path) {
    const Json function = {{"name", "write_file"},
                           {"arguments", Json{{"path", path}, {"content", "x"}}.dump()}};
    return {{"tool_calls", Json::array({{{"index", 0}, {"id", "a"}, {"function", function}}})}};
  }

  ToolResult run_command(const Json& arguments, const ToolContext& /*context*/) {
    limits.push_back(arguments.at("timeout").get<int>());
    const int need = needs.front();
    if (needs.size() > 1) needs.pop_front();
    if (need > limits.back()) return {.text = "...", .ok = false, .details = {{"timed_out", at_timeout}}};
    return {.text = "ok", .details = {{"status", 0}}};
  }

  Agent agent_that_is_told(bool answer) {
    const Tool tool{.name = "run_command",
                    .description = "Runs.",
                    .parameters = Json::parse(R"({"type": "object", "properties":
                        {"command": {"type": "string"}, "timeout": {"type": "integer"}}})"),
                    .run = std::bind_front(&SlowCheck::run_command, this),
                    .kind = Tool::Kind::execute};
    const auto approve = [this, answer](const Question& question, const std::stop_token&) {
      asked.push_back(question.kind);
      return answer;
    };
    Settings settings = project.settings;
    settings.model = "canned";
    settings.base_url = server.url();
    settings.tools = {"write_file"};
    settings.max_steps = 2;
    settings.attempts = 1;
    return Agent(settings, {.approve = approve, .tools = {tool}});
  }

  ScratchProject project{ScratchProject::Files{{"Makefile", "test:\n"}}};
  const Json done = {{"content", "Done."}};
  CannedServer server{writes("a"), done, writes("b"), done, done};
  std::deque<int> needs;  ///< Seconds, run by run. The last stays.
  std::string at_timeout = "busy";
  std::vector<int> limits;
  std::vector<Question::Kind> asked;
};

TEST_F(SlowCheck, IsAskedAboutOnceAndThenWaitedFor) {
  needs = {300, 300, 1};
  Agent agent = agent_that_is_told(true);
  EXPECT_EQ(agent.run("One.").check.state, CheckReport::State::passed);
  EXPECT_EQ(agent.run("Two.").check.state, CheckReport::State::passed);
  EXPECT_THAT(asked, testing::ElementsAre(Question::Kind::slow_check));
  EXPECT_THAT(limits, testing::ElementsAre(60, 1800, testing::_));
}

TEST_F(SlowCheck, ThatHasFallenSilentFailsAfterANo) {
  needs = {300};
  at_timeout = "silent";
  EXPECT_EQ(agent_that_is_told(false).run("One.").status, Outcome::Status::check_failed);
  EXPECT_EQ(asked.size(), 1U);
}

TEST_F(SlowCheck, IsNotRunAgainAfterANo) {
  needs = {300};
  Agent agent = agent_that_is_told(false);
  for (const char* request : {"One.", "Two."}) {
    const Outcome outcome = agent.run(request);
    EXPECT_EQ(outcome.status, Outcome::Status::done);
    EXPECT_EQ(outcome.check.state, CheckReport::State::could_not_run);
  }
  EXPECT_EQ(asked.size(), 1U);
  EXPECT_EQ(limits.size(), 1U);
}

TEST_F(SlowCheck, OneThatWasQuickInAnEarlierTurnIsStuck) {
  needs = {1, 9999};
  Agent agent = agent_that_is_told(false);
  EXPECT_EQ(agent.run("One.").status, Outcome::Status::done);
  EXPECT_EQ(agent.run("Two.").status, Outcome::Status::check_failed);
  EXPECT_THAT(asked, testing::IsEmpty());
}

}  // namespace
}  // namespace automata
