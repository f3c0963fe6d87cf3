#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "assistant/moments.hpp"
#include "assistant/schedule/heartbeat.hpp"
#include "assistant/schedule/jobs.hpp"
#include "automata/agent.hpp"
#include "base/text.hpp"
#include "support/scratch_home.hpp"

// Each run of the daemon is a child process, which SIGKILL ends at a seeded step.
namespace automata::assistant {
namespace {

constexpr auto kSimulatedZone = "America/New_York";

enum class Step { clock, statement, before_send, after_send, count };

// In memory that the children share with the test.
struct KillPlan {
  Moment now;
  Step fatal_kind = Step::clock;
  int steps_left = 0;
};

KillPlan& kill_plan() {
  static void* const shared =
      ::mmap(nullptr, sizeof(KillPlan), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
  return *static_cast<KillPlan*>(shared);
}

void take_step(Step kind) {
  if (kind == kill_plan().fatal_kind && --kill_plan().steps_left == 0) ::kill(::getpid(), SIGKILL);
}

// Each statement that writes or commits, in either store, is a step, so some kills land inside transactions.
void count_statements_as_steps() {
#ifndef __APPLE__  // Its SQLite takes no such extension.
  int (*const watch)(sqlite3*, char**, const sqlite3_api_routines*) = [](sqlite3* connection, char**,
                                                                         const sqlite3_api_routines*) {
    const auto on_statement = [](unsigned, void*, void*, void* sql) {
      if (is_among(split(static_cast<const char*>(sql), ' ').front(), "INSERT UPDATE DELETE COMMIT"))
        take_step(Step::statement);
      return 0;
    };
    return sqlite3_trace_v2(connection, SQLITE_TRACE_STMT, on_statement, nullptr);
  };
  sqlite3_auto_extension(reinterpret_cast<void (*)()>(watch));
#endif
}

void run_daemon_until(Moment end, const Settings& settings, const fs::path& webhook_log) {
  count_statements_as_steps();
  std::optional<Agent> agent;
  const auto channel = [](const std::string& name,
                          const std::function<void(const event::Announcement&)>& send) {
    return NotificationChannel{name, [send](const event::Announcement& announcement, const std::stop_token&) {
                                 take_step(Step::before_send);
                                 send(announcement);
                                 take_step(Step::after_send);
                               }};
  };
  const auto record = [&](const event::Announcement& announcement) {
    if (!agent) agent.emplace(settings, AgentOptions{.id = "main"});
    agent->announce(announcement);
  };
  const auto post_outside = [&](const event::Announcement& announcement) {
    write_all(open_for_append(webhook_log).get(), announcement.key + "\n", "the log");
  };
  const auto clock = [] {
    take_step(Step::clock);
    return kill_plan().now;
  };
  Heartbeat heartbeat({settings,
                       clock,
                       {channel(kConversation, record), channel("webhook", post_outside)},
                       [](const event::Notice& notice) { throw std::logic_error(notice.text); }});
  while (true) {
    const Heartbeat::Beat beat = heartbeat.beat();
    for (const HeartbeatTask* task : beat.due) heartbeat.perform(*task, {});
    if (!beat.due.empty()) continue;
    if (beat.next > end) return;
    kill_plan().now = beat.next;
  }
}

// Whether it was killed.
bool run_in_child(Moment end, const Settings& settings, const fs::path& webhook_log) {
  const pid_t child = ::fork();
  if (child == 0) {
    try {
      run_daemon_until(end, settings, webhook_log);
    } catch (const std::exception& error) {
      write_all(STDERR_FILENO, error.what(), "stderr");
      ::_exit(1);
    }
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  const bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  EXPECT_TRUE(was_killed || status == 0) << status;
  return was_killed;
}

// Returns how often each must be heard. The days are those of March 2027, on whose 14th the clocks go
// forward.
std::map<std::string, int> set_a_month_of_reminders(std::mt19937& random) {
  const Locale locale("en", kSimulatedZone);
  Database store = open_schedule();
  std::map<std::string, int> expected;
  const auto add = [&](const std::string& when, const std::string& text, int count) {
    add_job(store, plan_job({when, text}, locale, kill_plan().now), locale);
    expected[text] = count;
  };
  add("daily 02:30", "night", 30);
  add("weekdays 8am", "work", 22);
  add("every monday 8am", "week", 5);
  add("every 16h", "water", 44);
  for (int number = 0; number < 40; ++number)
    add(fmt::format("{}m", 1 + (random() % 43000)), fmt::format("once-{}", number), 1);
  return expected;
}

TEST(ThirtyDays, WithRandomKillsNoReminderIsLostOrDoubled) {
  const ScratchHome home;
  const Settings settings{
      .tools = {}, .workdir = home.project(), .in_place = true, .timezone = kSimulatedZone};
  const fs::path webhook_log = home.project() / "webhook.log";
  const Moment end = at("2027-03-31 00:00", kSimulatedZone);
  kill_plan() = {at("2027-03-01 00:00", kSimulatedZone)};
  std::mt19937 random(2027);
  const std::map<std::string, int> expected = set_a_month_of_reminders(random);

  int kills = 0;
  for (;; ++kills) {
    kill_plan().fatal_kind = static_cast<Step>(random() % static_cast<int>(Step::count));
    const bool is_frequent =
        kill_plan().fatal_kind == Step::clock || kill_plan().fatal_kind == Step::statement;
    kill_plan().steps_left = static_cast<int>(1 + (random() % (is_frequent ? 20 : 2)));
    if (!run_in_child(end, settings, webhook_log)) break;
    // Never so long that two runs of one job become one.
    kill_plan().now += std::chrono::minutes(random() % 3 == 0 ? random() % 60 : 0);
  }

  std::map<std::string, int> heard;
  int late = 0;
  const std::string posted = read_file_head(webhook_log, 1 << 20).value_or("");
  replay_conversation("main", [&](const Event& emitted) {
    const auto& announcement = std::get<event::Announcement>(emitted);
    ++heard[std::string(split(announcement.text, ' ').front())];
    if (contains(announcement.text, "(late")) ++late;
    EXPECT_TRUE(contains(posted, announcement.key + "\n")) << announcement.text;
  });
  EXPECT_EQ(heard, expected);
  EXPECT_GT(kills, 100);
  EXPECT_GT(late, 10);
}

}  // namespace
}  // namespace automata::assistant
