#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <atomic>
#include <future>

#include "net/http_server.hpp"
#include "os/fd.hpp"

namespace automata {
namespace {

using testing::EndsWith;
using testing::StartsWith;

// A server with one WebSocket, whose client sends and reads only what the test says.
class WebSocketTest : public testing::Test {
 protected:
  std::shared_ptr<WebSocket> open(WebSocketService service = {}) {
    service.is_for = [](const IncomingRequest&) { return true; };
    service.accept = [this](std::shared_ptr<WebSocket> accepted) {
      accepted_.set_value(std::move(accepted));
      return WebSocketHandlers{[this](const std::string&) { ++texts_; },
                               [this] {
                                 if (++closings_ == 1) closed_.set_value();
                               }};
    };
    server_.emplace("127.0.0.1", 0, nullptr, HttpLimits(), nullptr, service);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(server_->port()));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    EXPECT_EQ(connect(client_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    transmit(
        "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    std::string head;
    while (!head.ends_with("\r\n\r\n")) head += receive(1).at(0);
    return accepted_.get_future().get();
  }

  void transmit(std::string_view bytes) { write_all(client_.get(), bytes, "the server"); }
  std::string receive(std::size_t count) { return read_up_to(client_.get(), count); }
  bool is_closed_soon() { return closed_.get_future().wait_for(Seconds(30)) == std::future_status::ready; }

  // Masked with zeros.
  static std::string empty_frame(char kind) { return {kind, '\x80', 0, 0, 0, 0}; }

  std::promise<std::shared_ptr<WebSocket>> accepted_;
  std::promise<void> closed_;
  std::atomic<int> closings_ = 0;
  std::atomic<int> texts_ = 0;
  Fd client_{socket(AF_INET, SOCK_STREAM, 0)};
  std::optional<HttpServer> server_;
};

TEST_F(WebSocketTest, APeerStaysWhileItAnswersPings) {
  const auto peer = open({.ping_after = Seconds(0.5)});
  for (int round = 0; round < 3; ++round) {
    ASSERT_EQ(receive(2), std::string("\x89\0", 2));
    transmit(empty_frame('\x8A'));
  }
  EXPECT_TRUE(is_closed_soon());
  EXPECT_FALSE(peer->send("late"));
}

TEST_F(WebSocketTest, APeerThatReadsNothingIsDropped) {
  const auto peer = open({.backlog_bytes = std::size_t{1} << 20, .ping_after = Seconds(600)});
  int sent = 0;
  while (sent < 4000 && peer->send(std::string(std::size_t{64} << 10, 'a'))) ++sent;
  EXPECT_LT(sent, 4000);
  EXPECT_TRUE(is_closed_soon());
}

TEST_F(WebSocketTest, AMessageLongerThanTheBacklogArrivesAsOneFrame) {
  constexpr std::size_t kLength = std::size_t{8} << 20;
  EXPECT_TRUE(open({.backlog_bytes = 1024})->send(std::string(kLength - 1, 'a') + "z"));
  EXPECT_EQ(receive(10), std::string("\x81\x7F\0\0\0\0\0\x80\0\0", 10));
  EXPECT_EQ(receive(kLength).find('z'), kLength - 1);
}

TEST_F(WebSocketTest, ClosingComesAfterWhatWasSentAndItsReasonIsCutToFit) {
  const auto peer = open();
  peer->send("one");
  peer->send("two");
  std::string reason = "!";
  for (int count = 0; count < 100; ++count) reason += "あ";
  peer->close(4000, reason);
  EXPECT_FALSE(peer->send("three"));
  EXPECT_EQ(receive(14), "\x81\x03one\x81\x03two\x88\x7B\x0F\xA0");
  EXPECT_THAT(receive(121), testing::AllOf(StartsWith("!あ"), EndsWith("あ")));
  transmit(empty_frame('\x88'));
  EXPECT_EQ(receive(1), "");
  client_ = {};
  EXPECT_TRUE(is_closed_soon());
  server_.reset();
  EXPECT_EQ(closings_, 1);
}

TEST_F(WebSocketTest, AFloodIsNotPassedOn) {
  open({.per_second = 5, .ping_after = Seconds(0.5)});
  std::string flood;
  for (int count = 0; count < 200; ++count) flood += empty_frame('\x81');
  transmit(flood);
  EXPECT_TRUE(is_closed_soon());
  EXPECT_LT(texts_, 100);
}

TEST_F(WebSocketTest, ItOutlivesTheServerWhichSendsWhatIsLeft) {
  const auto peer = open();
  peer->send("bye");
  server_.reset();
  EXPECT_EQ(closings_, 1);
  EXPECT_FALSE(peer->send("late"));
  peer->close(1000, "late");
  EXPECT_EQ(receive(100),
            "\x81\x03"
            "bye\x88\x19\x03\xE9The server is stopping.");
}

}  // namespace
}  // namespace automata
