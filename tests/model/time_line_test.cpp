#include "model/calls/time_line.hpp"

#include <gmock/gmock.h>

#include "base/prompts.hpp"

namespace automata {
namespace {

std::string time_line(const char* time = "Thu 2026-12-31 19:30 UTC") {
  return prompt("preface.time", fmt::arg("time", time));
}

// What is stored must be what was shown, in pieces of any size.
std::string after_time_line(const std::string& text, bool has_call = false) {
  std::string stored;
  for (const std::size_t size : {1U, 7U, 1000U}) {
    const Model model = [&](const Request&, const Listener& notify, const std::stop_token&) {
      for (std::size_t at = 0; at < text.size(); at += size) notify(event::Text{text.substr(at, size)});
      return Reply{{.text = text, .calls = std::vector<ToolCall>(has_call ? 1 : 0)}};
    };
    std::string shown;
    const auto show = [&](const Event& event) { shown += std::get<event::Text>(event).text; };
    stored = without_time_line(model)({}, show, {}).message.text;
    EXPECT_EQ(shown, stored) << size;
  }
  return stored;
}

TEST(TimeLine, IsTakenOffTheStartOfAReply) {
  EXPECT_EQ(after_time_line(time_line() + "\nHello.\n"), "Hello.\n");
  EXPECT_EQ(after_time_line("\n" + time_line("Fri 2027-01-01 04:30 +0545") + "  \r\n\r\n晴れです"),
            "晴れです");
  EXPECT_EQ(after_time_line(time_line("Thu 2026-12-31") + "\nHello."), "Hello.");
  EXPECT_EQ(after_time_line(time_line() + "\n", /*has_call=*/true), "");
}

TEST(TimeLine, StaysWhereItIsTheAnswer) {
  for (const std::string& text : {time_line(), time_line() + "\n", time_line() + ", so it is evening.\nBye.",
                                  "It says:\n" + time_line() + "\nSo.", time_line("fix the test") + "\nNext.",
                                  time_line().substr(0, 2), std::string()})
    EXPECT_EQ(after_time_line(text), text);
}

}  // namespace
}  // namespace automata
