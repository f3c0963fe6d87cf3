#include "assistant/notify/near_repeat.hpp"
#include "assistant/notify/post_formats.hpp"
#include "assistant/notify/unasked_reports.hpp"
#include "assistant/schedule/heartbeat_tasks.hpp"
#include "assistant/schedule/jobs.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata::assistant {
namespace {

constexpr int kTaskSteps = 16;
constexpr int kMostTaskFailures = 3;

// Its key follows from the run, so that it goes out once even if we die before the run is closed.
void report_outcome(const TaskRun& run, const Outcome& outcome, const HeartbeatContext& world,
                    UnaskedReports& reports, const AskYesOrNo& ask) {
  Notification report{.key = fmt::format("task-{}-{}", run.job, stored(run.due)),
                      .title = fitted_to_bytes(first_line(run.text), 120),
                      .text = fitted_to_bytes(trim(outcome.answer), kMostReportCharacters * 2),
                      .time = world.clock()};
  if (outcome.status != Outcome::Status::done) {
    report.level = "warning";
    report.text = world.locale().say(
        {"The scheduled task \"{}\" was not finished. {}", "予定のタスク「{}」を完了できませんでした。{}"},
        report.title, outcome.reason);
    reports.send(std::move(report));
  } else if (!report.text.empty()) {
    reports.send_answer(std::move(report), ask);
  }
}

void run_task(const HeartbeatContext& world, Database& store, const std::stop_token& stop) {
  const std::optional<TaskRun> run = next_task_run(store);
  if (!run) return;
  UnaskedReports reports(world, store, fmt::format("task-{}", run->job), run->due);
  const std::string request =
      prompt("task.request", fmt::arg("due", world.locale().date(run->due)), fmt::arg("task", run->text));
  const auto conclude = [&](const Outcome& outcome, const AskYesOrNo& ask) {
    if (outcome.status == Outcome::Status::failed && run->failures + 1 < kMostTaskFailures) {
      count_failure(store, *run);
      throw Error(outcome.reason);
    }
    if (is_open(store, *run)) report_outcome(*run, outcome, world, reports, ask);
    reports.finish();
    close_run(store, *run);
  };
  world.run_agent({.run = run,
                   .request = request + reports.recent(kRepeatWindow),
                   .max_steps = kTaskSteps,
                   .notify_user = std::bind_front(&UnaskedReports::notify_user, &reports),
                   .conclude = conclude},
                  stop);
}

}  // namespace

HeartbeatTask scheduled_task(const HeartbeatContext& world) {
  return {.name = "A scheduled task",
          .queue = kModelQueue,
          .displaces = kSummaryTask,
          .due = [](Database& store, Moment now) { return next_task_run(store) ? now : kNever; },
          .run = std::bind_front(run_task, std::cref(world))};
}

}  // namespace automata::assistant
