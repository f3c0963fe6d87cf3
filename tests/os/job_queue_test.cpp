#include "os/job_queue.hpp"

#include <gmock/gmock.h>

#include <future>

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

TEST(JobQueue, StartsAgainAfterEachPause) {
  // They outlive the threads, whose last hold on them ThreadSanitizer does not see.
  std::vector<std::shared_future<int>> results;
  JobQueue queue;
  for (int round = 0; round < 200; ++round) {
    std::promise<int> done;
    const std::shared_future<int> result = results.emplace_back(done.get_future());
    queue.post([&] { done.set_value_at_thread_exit(round); });
    EXPECT_EQ(result.get(), round);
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
