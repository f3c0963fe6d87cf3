#pragma once

#include <vector>

#include "assistant/schedule/schedule_store.hpp"
#include "assistant/time/repeat.hpp"
#include "automata/json.hpp"

namespace automata::assistant {

struct Job {
  enum class Kind {
    reminder,  ///< Its text goes to the person, with no model.
    task,      ///< Its text goes to an agent.
  };
  std::int64_t id = 0;
  Kind kind = Kind::reminder;
  std::string text;
  Moment due;
  std::string zone;  ///< In which it repeats.
  Repeat repeat;
};

/// A task whose time has come, until an agent has done it.
struct TaskRun {
  std::int64_t job = 0;
  std::string text;
  Moment due;
  int failures = 0;
};

struct JobRequest {
  std::string when;
  std::string text;
  std::string repeat;
  Job::Kind kind = Job::Kind::reminder;
};

/// Stores nothing. Throws UsageError, with a question or the remedy.
Job plan_job(const JobRequest& request, const Locale& locale, Moment now);

/// Returns it with its id, once it is on the disk.
Job add_job(Database& store, Job job, const Locale& locale);

/// The next first. A task that waits for the model is among them.
std::vector<Job> list_jobs(Database& store);

/// Nothing if there is no such job.
std::optional<Job> cancel_job(Database& store, std::int64_t id);

Moment next_job_due(Database& store);

/// In one transaction, puts each due reminder in the outbox and each due task among the runs, and moves the
/// job on. However many runs were missed, they are one. What was due before `awake_since` is late.
void fire_due_jobs(Database& store, Moment now, Moment awake_since);

std::optional<TaskRun> next_task_run(Database& store);
std::vector<TaskRun> open_task_runs(Database& store);
bool is_open(Database& store, const TaskRun& run);
void count_failure(Database& store, const TaskRun& run);
void close_run(Database& store, const TaskRun& run);

/// Such as "#3 Tue 2027-01-05 09:00 JST, every day at 09:00: stretch".
std::string describe(const Job& job, const Locale& locale);
std::string receipt(const Job& job, const Locale& locale);
std::string cancel_receipt(const Job& job, const Locale& locale);
Json to_json(const Job& job, const Locale& locale);

/// Empty while a daemon runs.
std::string no_daemon_warning(const Locale& locale);

}  // namespace automata::assistant
