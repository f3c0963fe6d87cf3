#include "os/job_queue.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <memory>

#include "automata/error.hpp"

namespace automata {
namespace {

TEST(JobQueue, RunsJobsInOrderAndReportsWhatTheyThrow) {
  std::vector<std::string> seen;
  JobQueue queue([&](const std::string& error) { seen.push_back("error: " + error); });
  queue.post([&] { seen.emplace_back(queue.is_current_thread() ? "first" : "wrong thread"); });
  queue.post([] { throw Cancelled(); });
  queue.post([] { throw Error("broken"); });
  queue.post([&] { seen.emplace_back("last"); });
  queue.finish();
  queue.post([&] { seen.emplace_back("too late"); });
  EXPECT_THAT(seen, testing::ElementsAre("first", "error: broken", "last"));
  EXPECT_FALSE(queue.is_current_thread());
}

// ThreadSanitizer cannot follow std::promise::set_value_at_thread_exit.
TEST(JobQueue, StartsAgainAfterEachPause) {
  std::atomic<int> ended_threads = 0;
  const auto count_end = [](std::atomic<int>* count) {
    ++*count;
    count->notify_one();
  };
  JobQueue queue;
  for (int round = 0; round < 200; ++round) {
    queue.post([&] {
      thread_local const std::unique_ptr<std::atomic<int>, decltype(count_end)> at_exit(&ended_threads);
    });
    ended_threads.wait(round);
    EXPECT_EQ(ended_threads, round + 1);
  }
}

TEST(ResettableStop, StopsEarlierTokensAndClosesLaterOnes) {
  ResettableStop source;
  const std::stop_token earlier = source.token();
  source.stop();
  EXPECT_TRUE(earlier.stop_requested());
  EXPECT_FALSE(source.token().stop_requested());
  source.close();
  source.stop();
  EXPECT_TRUE(source.token().stop_requested());
}

}  // namespace
}  // namespace automata
