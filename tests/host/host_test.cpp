#include "automata/host.hpp"

#include <gmock/gmock.h>

#include <future>

#include "support/canned_server.hpp"
#include "support/recorder.hpp"
#include "support/scratch_home.hpp"

namespace automata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Hosting : public testing::Test {
 protected:
  static Json says(const std::string& text) { return {{"content", text}}; }
  static Json calls_launch() {
    return Json::parse(
        R"({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "launch", "arguments": "{}"}}]})");
  }

  Settings settings_for(const CannedServer& server) const {
    return {.model = "canned",
            .base_url = server.url(),
            .tool_mode = ToolMode::native,
            .tools = {},
            .ask = {"launch"},
            .workdir = home.project(),
            .in_place = true};
  }

  std::unique_ptr<Host> host_for(const CannedServer& server) {
    auto host = std::make_unique<Host>(settings_for(server));
    host->add_tools({launch});
    return host;
  }

  ScratchHome home;
  std::atomic<int> launches = 0;
  const Tool launch{.name = "launch", .run = [this](const Json&, const ToolContext&) {
                      return ToolResult{std::to_string(++launches)};
                    }};
};

TEST_F(Hosting, AnyFrontEndMayAnswerAndOnlyTheFirstAnswerCounts) {
  const CannedServer server{calls_launch(), says("Launched.")};
  const auto host = host_for(server);
  const auto session = host->open("ours");
  Recorder first(*session);
  session->send({"Launch."});
  const auto asked = first.next<event::Asked>();

  // Those that come while it waits are asked too.
  EXPECT_EQ(Recorder(*session).next<event::Asked>().id, asked.id);
  EXPECT_EQ(Recorder(*host).next<event::Asked>().conversation, "ours");
  EXPECT_THROW(session->answer("another", true), Conflict);
  host->find("ours")->answer(asked.id, true);
  EXPECT_THROW(session->answer(asked.id, false), Conflict);

  EXPECT_EQ(first.next<event::TurnFinished>().outcome.answer, "Launched.");
  EXPECT_EQ(launches, 1);
}

TEST_F(Hosting, StopWithdrawsTheQuestionAndKeepsWhatWaited) {
  const CannedServer server{calls_launch()};
  const auto host = host_for(server);
  const auto session = host->create();
  Recorder front(*session);
  session->send({"Launch."});
  const auto asked = front.next<event::Asked>();
  session->send({"Later.", {{"notes.txt", "text"}}});
  EXPECT_THROW(session->undo(), Conflict);

  const std::vector<UserMessage> stopped = session->stop();

  EXPECT_EQ(front.next<event::TurnFinished>().outcome.status, Outcome::Status::interrupted);
  EXPECT_FALSE(front.until_idle().question);
  EXPECT_THROW(session->answer(asked.id, true), Conflict);
  EXPECT_EQ(launches, 0);
  ASSERT_EQ(stopped.size(), 1);
  EXPECT_EQ(session->unsent(stopped[0].id).attachments.at(0).bytes, "text");
  session->discard(stopped[0].id);
  EXPECT_THROW(session->resend(stopped[0].id), NotFound);
}

TEST_F(Hosting, AListenerMayAnswerAndEveryOtherStillHearsInOrder) {
  const CannedServer server{calls_launch(), says("Launched.")};
  const auto host = host_for(server);
  const auto session = host->create();
  const Subscription answering = session->subscribe([&](const SessionEvent& event) {
    if (const auto* asked = event.as<event::Asked>()) session->answer(asked->id, true);
  });
  Recorder other(*session);

  EXPECT_EQ(session->run({"Launch."}).answer, "Launched.");

  other.next<event::Asked>();
  EXPECT_FALSE(other.next<event::StateChanged>().state.question);
  EXPECT_EQ(launches, 1);
}

TEST_F(Hosting, WithNobodySubscribedARunIsAnsweredNo) {
  const CannedServer server{calls_launch(), says("I may not.")};
  EXPECT_EQ(host_for(server)->create()->run({"Launch."}).answer, "I may not.");
  EXPECT_EQ(launches, 0);
}

TEST_F(Hosting, ACallerThatGivesUpDoesNotWaitForTheTurnBeforeIt) {
  const CannedServer server{calls_launch()};
  const auto host = host_for(server);
  const auto session = host->create();
  Recorder front(*session);
  session->send({"Launch."});
  front.next<event::Asked>();

  std::stop_source stop;
  auto second = std::async(std::launch::async, [&] { return session->run({"Second."}, stop.get_token()); });
  while (front.next<event::StateChanged>().state.waiting.empty()) {
  }
  stop.request_stop();

  EXPECT_EQ(second.get().status, Outcome::Status::interrupted);
  EXPECT_TRUE(session->state().question);
  EXPECT_TRUE(session->state().waiting.empty());
}

TEST_F(Hosting, ARefusedMessageOutlivesTheHostWithItsPathsAndBytes) {
  const CannedServer server{};
  const std::string missing = home.project() / "missing.txt";
  {
    const auto host = host_for(server);
    Recorder front(*host->open("ours"));
    host->open("ours")->send({"Read these.", {{missing}, {"empty.txt", ""}}});
    EXPECT_THAT(front.next<event::Refused>().refusal.reason, HasSubstr("missing.txt"));
  }
  const auto host = host_for(server);
  EXPECT_TRUE(host->list().at(0).unsent);
  const auto session = host->find("ours");
  const UserMessage kept = session->unsent(session->state().refused.value().message.id);
  EXPECT_EQ(kept.attachments.at(0).source, missing);
  EXPECT_EQ(kept.attachments.at(0).bytes, std::nullopt);
  EXPECT_EQ(kept.attachments.at(1).bytes, "");
}

TEST_F(Hosting, AStartedSessionHoldsItsConversationUntilItIsReset) {
  CannedServer server{says("One."), says("Two.")};
  Host host(settings_for(server));
  const auto session = host.start({settings_for(server), {.tools = {launch}}});
  session->run({"First."});
  const std::string first = session->id();
  EXPECT_EQ(host.find(first), session);
  EXPECT_THROW(delete_conversation(first), Error);
  EXPECT_THROW(host.erase(first), OpenElsewhere);
  Recorder front(*session, {.history = true});
  EXPECT_FALSE(front.next<event::Snapshot>().events.empty());

  session->reset();
  session->run({"Second."});

  EXPECT_TRUE(front.next<event::Snapshot>().events.empty());
  EXPECT_EQ(find_conversation(session->id())->title, "Second.");
  EXPECT_EQ(server.finish().at(1).at("messages").size(), 2);
  host.erase(first);
  EXPECT_THROW(host.find(first), NotFound);
}

TEST_F(Hosting, WhatIsSentWhileATurnStartsSteersIt) {
  CannedServer server{says("Red."), says("Blue.")};
  const auto host = host_for(server);
  const auto session = host->create();
  bool has_corrected = false;
  const Subscription correcting = session->subscribe([&](const SessionEvent& event) {
    const auto* changed = event.as<event::StateChanged>();
    if (changed != nullptr && changed->state.busy && !std::exchange(has_corrected, true))
      session->send({"No, blue."});
  });
  Recorder front(*session);
  session->send({"Paint it."});
  EXPECT_EQ(front.next<event::Steered>().text, "No, blue.");
  EXPECT_EQ(front.next<event::TurnFinished>().outcome.answer, "Blue.");
}

TEST_F(Hosting, AToolsStopCallbackMayUseTheSession) {
  const CannedServer server{calls_launch()};
  Host host(settings_for(server));
  std::shared_ptr<LiveSession> session;
  std::promise<void> running;
  bool saw_busy = false;
  const Tool waiting{.name = "launch", .run = [&](const Json&, const ToolContext& call) {
                       std::promise<void> stopped;
                       const std::stop_callback on_stop(call.stop, [&] {
                         saw_busy = session->state().busy;
                         stopped.set_value();
                       });
                       running.set_value();
                       stopped.get_future().wait();
                       return ToolResult{};
                     }};
  Settings settings = settings_for(server);
  settings.ask.clear();
  session = host.start({settings, {.tools = {waiting}}});
  session->send({"Launch."});
  running.get_future().wait();
  session->stop();
  EXPECT_TRUE(saw_busy);
  host.close();
}

TEST_F(Hosting, AWarmUpLeavesItsQuestionToTheFirstTurn) {
  const CannedServer server{};
  std::vector<bool> answers;
  std::promise<void> warming;
  const auto load = [&, is_first = true](const std::string&, const Approver& approve) mutable {
    if (std::exchange(is_first, false)) warming.set_value();
    answers.push_back(approve({Question::Kind::trust, "agent.toml"}, {}));
    return settings_for(server);
  };
  Host host(settings_for(server), {.load_settings = load});
  const auto session = host.create();
  Recorder front(*session);
  session->warm_up();
  warming.get_future().wait();
  session->send({"Hello."});
  session->answer(front.next<event::Asked>().id, true);
  front.next<event::Refused>();  // No tool is named as in `ask`.
  host.close();
  EXPECT_THAT(answers, ElementsAre(true));
}

TEST_F(Hosting, TakesNoCommandOnceItIsClosed) {
  const CannedServer server{};
  auto host = host_for(server);
  const auto session = host->create();
  host.reset();
  EXPECT_THROW(session->send({"Too late."}), Cancelled);
  EXPECT_THROW(session->undo(), Cancelled);
}

TEST_F(Hosting, AListenerIsNotCalledOnceItsSubscriptionIsGone) {
  const CannedServer server{};
  Host host(settings_for(server));
  std::vector<std::string> heard;
  Subscription subscription;
  subscription = host.subscribe([&](const SessionEvent& event) {
    if (event.as<event::Notification>() == nullptr) return;
    heard.push_back(event.as<event::Notification>()->announcement.text);
    subscription = nullptr;
  });
  host.notify({.text = "first"});
  host.notify({.text = "second"});
  EXPECT_THAT(heard, ElementsAre("first"));
}

}  // namespace
}  // namespace automata
