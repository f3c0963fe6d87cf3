#include "net/event_stream.hpp"

#include <gmock/gmock.h>

#include "automata/error.hpp"
#include "model/random_text.hpp"

namespace automata {
namespace {

std::vector<std::string> events_in(const std::vector<std::string>& pieces) {
  std::vector<std::string> events;
  EventStream stream([&](std::string_view data) { events.emplace_back(data); });
  for (const std::string& piece : pieces) stream.feed(piece);
  stream.finish();
  return events;
}

TEST(EventStream, ReadsEveryLineEndingAndSkipsAllButData) {
  EXPECT_THAT(events_in({": ping\n\ndata: a\r\n\r\nevent: x\rdata:b\rdata:  c\r\rdata: last"}),
              testing::ElementsAre("a", "b\n c", "last"));
}

TEST(EventStream, PassesOverAByteOrderMark) {
  EXPECT_THAT(events_in({"\xEF", "\xBB\xBF", "data: a\n\n"}), testing::ElementsAre("a"));
}

TEST(EventStream, IgnoresAnIdThatNoHeaderCouldCarry) {
  EventStream stream([](std::string_view) {});
  stream.feed(std::string("id: 1\n\nid: 2") + '\0' + "\n\n");
  EXPECT_EQ(stream.last_id(), "1");
}

TEST(EventStream, RefusesAnEventWithoutEnd) {
  EXPECT_THROW(events_in({"data: " + std::string(std::size_t{16} << 20, 'x')}), Error);
}

TEST(EventStream, GivesTheSameEventsForAnySplit) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    RandomText random(seed);
    const std::string text =
        random.join({"data:", "data: ", " ", "\n", "\r", "\r\n", "\n\n", ": ping", "あ"});
    ASSERT_EQ(events_in(random.split(text)), events_in({text})) << text;
  }
}

}  // namespace
}  // namespace automata
