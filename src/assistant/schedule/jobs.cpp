#include "assistant/schedule/jobs.hpp"

#include <algorithm>

#include "assistant/notify/outbox.hpp"
#include "assistant/time/when.hpp"
#include "automata/error.hpp"

namespace automata::assistant {
namespace {

constexpr std::size_t kMostJobCharacters = 4000;
constexpr std::int64_t kMostJobs = 10000;

constexpr auto kJobColumns =
    "id, kind, text, due, zone, repeat_unit, repeat_every, repeat_weekdays, repeat_day_of_month, "
    "repeat_first_day, repeat_time";

std::vector<Job> jobs_in(Rows rows) {
  std::vector<Job> jobs;
  while (rows.next()) {
    const Repeat repeat{static_cast<Repeat::Unit>(rows.integer(5)),
                        rows.integer(6),
                        static_cast<Weekdays>(rows.integer(7)),
                        static_cast<int>(rows.integer(8)),
                        std::chrono::local_days(std::chrono::days(rows.integer(9))),
                        std::chrono::seconds(rows.integer(10))};
    jobs.push_back({rows.integer(0), rows.text(1) == "task" ? Job::Kind::task : Job::Kind::reminder,
                    rows.text(2), moment_in(rows, 3), rows.text(4), repeat});
  }
  return jobs;
}

TaskRun task_run_in(const Rows& row) {
  return {row.integer(0), row.text(1), moment_in(row, 2), static_cast<int>(row.integer(3))};
}

void insert_job(Database& store, Job& job, const Locale& locale) {
  if (number_in(store.query("SELECT count(*) FROM jobs")) >= kMostJobs) {
    throw UsageError(locale.say({"There are {} reminders already, which is the limit. Cancel some.",
                                 "リマインダーが上限の{}件に達しています。不要なものを取り消してください。"},
                                kMostJobs));
  }
  const Repeat& repeat = job.repeat;
  store.execute(fmt::format("INSERT INTO jobs ({}) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", kJobColumns),
                job.kind == Job::Kind::task ? "task" : "reminder", job.text, stored(job.due), job.zone,
                static_cast<int>(repeat.unit), repeat.every, repeat.weekdays, repeat.day_of_month,
                repeat.first_day.time_since_epoch().count(), repeat.time.count());
  job.id = number_in(store.query("SELECT last_insert_rowid()"));
}

void fire_job(Database& store, const Job& job, Moment now, Moment awake_since) {
  if (job.kind == Job::Kind::task) {
    store.execute("INSERT OR IGNORE INTO task_runs (job, text, due, zone) VALUES (?, ?, ?, ?)", job.id,
                  job.text, stored(job.due), job.zone);
  } else {
    const bool was_missed = job.due + std::chrono::seconds(1) < awake_since;
    // The key follows from the job, so that it holds even if a power cut takes this transaction back.
    post(store, {.key = fmt::format("reminder-{}-{}", job.id, stored(job.due)),
                 .source = kFromReminder,
                 .text = job.text,
                 .time = now,
                 .due = job.due,
                 .is_late = was_missed || now - job.due > kOnTime});
  }
  const Moment next = job.repeat.next(job.due, now, Zone(job.zone));
  if (next == kNever) {
    store.execute("DELETE FROM jobs WHERE id = ?", job.id);
  } else {
    store.execute("UPDATE jobs SET due = ? WHERE id = ?", stored(next), job.id);
  }
}

}  // namespace

Job plan_job(const JobRequest& request, const Locale& locale, Moment now) {
  const Timing timing = resolve_when(request.when, request.repeat, locale, now);
  return {.kind = request.kind,
          .text = checked_text(request.text, kMostJobCharacters, locale),
          .due = timing.first,
          .zone = locale.zone.name(),
          .repeat = timing.repeat};
}

Job add_job(Database& store, Job job, const Locale& locale) {
  // The receipt is a promise, so this connection waits for the disk.
  store.execute("PRAGMA synchronous = FULL");
  store.transaction([&] { insert_job(store, job, locale); });
  return job;
}

std::vector<Job> list_jobs(Database& store) {
  return jobs_in(store.query(fmt::format(
      "SELECT {} FROM jobs UNION ALL SELECT job, 'task', text, due, zone, 0, 1, 0, 0, 0, 0 FROM task_runs "
      "WHERE job NOT IN (SELECT id FROM jobs) ORDER BY due, id",
      kJobColumns)));
}

std::optional<Job> cancel_job(Database& store, std::int64_t id) {
  std::optional<Job> cancelled;
  store.transaction([&] {
    const std::vector<Job> jobs = list_jobs(store);
    if (const auto found = std::ranges::find(jobs, id, &Job::id); found != jobs.end()) cancelled = *found;
    store.execute("DELETE FROM jobs WHERE id = ?", id);
    store.execute("DELETE FROM task_runs WHERE job = ?", id);
  });
  return cancelled;
}

Moment next_job_due(Database& store) {
  return first_moment_in(store.query("SELECT due FROM jobs ORDER BY due LIMIT 1"));
}

void fire_due_jobs(Database& store, Moment now, Moment awake_since) {
  if (next_job_due(store) > now) return;
  store.transaction([&] {
    const std::string due = fmt::format("SELECT {} FROM jobs WHERE due <= ? ORDER BY due, id", kJobColumns);
    for (const Job& job : jobs_in(store.query(due, stored(now)))) fire_job(store, job, now, awake_since);
  });
}

std::optional<TaskRun> next_task_run(Database& store) {
  Rows row = store.query("SELECT job, text, due, failures FROM task_runs ORDER BY failures, due LIMIT 1");
  return row.next() ? std::optional(task_run_in(row)) : std::nullopt;
}

std::vector<TaskRun> open_task_runs(Database& store) {
  Rows rows = store.query("SELECT job, text, due, failures FROM task_runs");
  std::vector<TaskRun> runs;
  while (rows.next()) runs.push_back(task_run_in(rows));
  return runs;
}

bool is_open(Database& store, const TaskRun& run) {
  return store.query("SELECT 1 FROM task_runs WHERE job = ?", run.job).next();
}

void count_failure(Database& store, const TaskRun& run) {
  store.execute("UPDATE task_runs SET failures = failures + 1 WHERE job = ?", run.job);
}

void close_run(Database& store, const TaskRun& run) {
  store.execute("DELETE FROM task_runs WHERE job = ?", run.job);
}

}  // namespace automata::assistant
