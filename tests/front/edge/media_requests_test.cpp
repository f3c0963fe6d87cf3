#include "front/edge/media_requests.hpp"

#include <gmock/gmock.h>

#include "automata/error.hpp"
#include "base/json.hpp"

namespace automata::edge {
namespace {

struct SilentDevice : WebSocket {
  bool send(std::string text) override {
    last = std::move(text);
    return true;
  }
  void close(int /*code*/, const std::string& /*reason*/) override {}
  std::string last;
};

TEST(MediaRequests, GivesUpOnADeviceThatDoesNotAnswer) {
  const auto device = std::make_shared<SilentDevice>();
  DeviceLink link(device);
  MediaRequests media(link);
  const auto ask = [&] { media.ask(Sensor::camera, "To look.", Seconds(0.01), {}); };
  const auto gives_up = testing::ThrowsMessage<Error>(testing::HasSubstr("did not answer"));
  EXPECT_THAT(ask, gives_up);

  const std::string late = text_at(*parse_json(device->last), "request_id");
  EXPECT_TRUE(MediaRequests::is_ours(late));
  media.answer(late, Sensor::camera, "an image");
  EXPECT_THAT(ask, gives_up);
}

}  // namespace
}  // namespace automata::edge
