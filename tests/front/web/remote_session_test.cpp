#include <gmock/gmock.h>

#include <future>

#include "automata/daemon.hpp"
#include "front/web/site.hpp"
#include "support/canned_server.hpp"
#include "support/recorder.hpp"
#include "support/scratch_home.hpp"

namespace automata::web {
namespace {

class WithDaemon : public testing::Test {
 protected:
  WithDaemon() { daemon.publish(site.url()); }

  const ScratchHome home;
  const CannedServer server{{{"content", "One."}}, {{"content", "Two."}}};
  Host host{{.model = "canned",
             .base_url = server.url(),
             .tools = {},
             .workdir = home.project(),
             .in_place = true}};
  Daemon daemon{host, [](const event::Notice&) {}};
  Site site{host, {.port = 0, .is_daemon = true}};
};

TEST_F(WithDaemon, ARemoteSessionHasTheSameCommandsEventsAndErrors) {
  const std::shared_ptr<Session> session = DaemonClient().open(kMainConversation);
  Recorder front(*session, {.history = true});

  session->send({"Count."});
  const std::int64_t turn = front.next<event::TurnStarted>().turn;
  EXPECT_EQ(front.next<event::TurnFinished>().outcome.answer, "One.");
  front.until_idle();
  EXPECT_THROW(session->undo(turn + 1), StaleTurn);
  EXPECT_THROW(session->answer("none", true), Conflict);
  EXPECT_THROW(session->discard("none"), NotFound);
  EXPECT_THROW(session->send({"Read it.", {{"a/path"}}}), UsageError);

  session->retry(turn);
  EXPECT_EQ(front.next<event::TurnFinished>().outcome.answer, "Two.");
  front.until_idle();
  EXPECT_EQ(session->undo().value().request, "Count.");
  EXPECT_EQ(session->state().undone.value().request, "Count.");
}

TEST_F(WithDaemon, AFrontEndsOwnChannelGetsReminders) {
  std::promise<std::string> delivered;
  std::future<std::string> text = delivered.get_future();
  daemon.start({}, {{"pager", [&](const event::Announcement& said, const std::stop_token&) {
                       delivered.set_value(said.text);
                     }}});
  Schedule(host.settings()).add({.when = "1s", .text = "Stretch"});
  EXPECT_THAT(text.get(), testing::HasSubstr("Stretch"));
  daemon.stop();
}

}  // namespace
}  // namespace automata::web
