#include "os/process/process.hpp"

#include <gmock/gmock.h>

#include <future>

namespace automata {
namespace {

OutputReader append_to(std::string& text) {
  return [&text](std::string_view piece) {
    text += piece;
    return true;
  };
}

TEST(Process, CanBeWaitedForAgainAfterATimeout) {
  std::string output;
  std::string errors;
  Process child(
      {.argv = {"/bin/sh", "-c", "read -r word; echo $word; echo no >&2; exit 3"}, .input = kPipedInput},
      append_to(output), append_to(errors));
  EXPECT_EQ(child.wait({Seconds(0.05)}).end, RunResult::End::timed_out);
  child.write("yes\n");
  EXPECT_EQ(child.wait({Seconds(30)}).status, 3);
  EXPECT_EQ(output, "yes\n");
  EXPECT_EQ(errors, "no\n");
}

TEST(Process, SendsMoreThanAPipeHoldsBeforeItClosesTheInput) {
  const std::string input(std::size_t{3} << 20, 'a');
  std::string output;
  Process child({.argv = {"/bin/cat"}, .input = kPipedInput}, append_to(output));
  child.write(input);
  child.close_input();
  EXPECT_TRUE(child.wait({Seconds(30)}).succeeded());
  EXPECT_EQ(output.size(), input.size());
}

TEST(Process, StopsWaitingWhenCancelledOrAbandoned) {
  Process child({.argv = {"/bin/sh", "-c", "echo hello; exec sleep 60"}},
                [](std::string_view) { return false; });
  EXPECT_EQ(child.wait({Seconds(30)}).end, RunResult::End::abandoned);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(child.wait({.stop = stop.get_token()}).end, RunResult::End::cancelled);
  EXPECT_EQ(child.status(), std::nullopt);
}

TEST(BackgroundProcess, ReportsHowTheChildEnded) {
  for (const auto& [script, cause] : {std::pair{"exit 4", "It exited with status 4."},
                                      std::pair{"exec cat >/dev/null", "It closed its output."}}) {
    std::promise<std::string> ended;
    const BackgroundProcess child(
        {.argv = {"sh", "-c", script}},
        {discard_output, discard_output, [&](const std::string& why) { ended.set_value(why); }});
    EXPECT_EQ(ended.get_future().get(), cause);
  }
}

}  // namespace
}  // namespace automata
