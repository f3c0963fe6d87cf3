#include "front/terminal/output/live_region.hpp"

#include <gmock/gmock.h>

namespace automata::terminal {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(LiveRegion, WritesOnlyTextWhileItIsEmpty) {
  LiveRegion region({}, false);
  EXPECT_EQ(region.update({}, {}, 80), "");
  EXPECT_EQ(region.update({Line("notice", kRed)}, {}, 80), "notice\r\n");
}

TEST(LiveRegion, RedrawsOnlyWhatChanged) {
  LiveRegion region({}, true);
  const Frame frame{{Line("1s"), Line("> typed")}, 1, 7};
  region.update({}, frame, 80);
  EXPECT_EQ(region.update({}, frame, 80), "");
  EXPECT_THAT(region.update({}, {{Line("2s"), Line("> typed")}, 1, 7}, 80),
              AllOf(HasSubstr("2s"), Not(HasSubstr("typed")), HasSubstr("\x1b[1B\x1b[8G")));
}

TEST(LiveRegion, ErasesTheRowsThatANarrowerTerminalHasWrapped) {
  LiveRegion region({}, true);
  region.update({}, {{Line("123456789"), Line("> 確認する")}, 1, 6}, 80);
  EXPECT_THAT(region.update({}, {}, 4), HasSubstr("\x1b[4A"));
}

}  // namespace
}  // namespace automata::terminal
