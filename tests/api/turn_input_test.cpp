#include <gmock/gmock.h>

#include "automata/agent.hpp"
#include "support/canned_server.hpp"
#include "support/scratch_home.hpp"

namespace automata {
namespace {

class TakingBack : public testing::Test {
 protected:
  static Json says(const std::string& text) { return {{"content", text}}; }

  Agent agent_for(const CannedServer& server) {
    const auto record = [this](const Event& event) {
      if (const auto* started = std::get_if<event::TurnStarted>(&event)) turns.push_back(started->turn);
    };
    return Agent({.model = "canned",
                  .base_url = server.url(),
                  .tools = {},
                  .workdir = home.project(),
                  .in_place = true},
                 {.on_event = record});
  }

  ScratchHome home;
  std::vector<std::int64_t> turns;
};

TEST_F(TakingBack, UndoReturnsTheAttachmentsAndTheCorrections) {
  const CannedServer server{says("One."), says("Two.")};
  Agent agent = agent_for(server);
  const std::string notes = "# Notes\n```\ncode\n```\n";
  agent.steer("In French.");
  agent.run_with("Sum up.", {{"notes.md", notes}});

  const UndoReport report = agent.undo().value();

  EXPECT_THAT(report.corrections, testing::ElementsAre("In French."));
  ASSERT_EQ(report.attachments.size(), 1);
  EXPECT_EQ(report.attachments[0].source, "notes.md");
  EXPECT_EQ(report.attachments[0].bytes, notes);
}

TEST_F(TakingBack, RetryGivesTheCorrectionsBeforeTheFirstStep) {
  CannedServer server{says("One."), says("Two."), says("Three.")};
  Agent agent = agent_for(server);
  agent.steer("In French.");
  agent.run("Greet me.");
  std::string undone;

  const Outcome outcome =
      agent.retry({}, {.on_undone = [&](const UndoReport& report) { undone = report.request; }});

  EXPECT_EQ(outcome.answer, "Three.");
  EXPECT_EQ(undone, "Greet me.");
  EXPECT_THAT(server.finish().at(2).at("messages").back().at("content").get<std::string>(),
              testing::EndsWith("Greet me.\n\nIn French."));
  EXPECT_THAT(agent.undo().value().corrections, testing::ElementsAre("In French."));
}

TEST_F(TakingBack, ANamedTurnThatIsNotTheLastIsLeft) {
  const CannedServer server{says("One."), says("Two.")};
  Agent agent = agent_for(server);
  agent.run("First.");
  agent.run("Second.");
  EXPECT_THROW(agent.undo(turns.at(0)), StaleTurn);
  EXPECT_EQ(agent.undo(turns.at(1)).value().request, "Second.");

  EXPECT_THROW(agent.undo(turns.at(1)), StaleTurn);
  EXPECT_EQ(agent.retry({}, {.turn = turns.at(1)}).reason, StaleTurn().what());

  EXPECT_EQ(agent.history().size(), 1);
}

}  // namespace
}  // namespace automata
