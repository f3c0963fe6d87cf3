#include "assistant/notify/post_formats.hpp"
#include "assistant/notify/unasked_reports.hpp"
#include "assistant/schedule/checklist.hpp"
#include "assistant/schedule/heartbeat_tasks.hpp"
#include "assistant/schedule/lists.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata::assistant {
namespace {

constexpr int kCheckInSteps = 8;
constexpr auto kCheckInWork = "check-in";

std::string open_tasks(Database& store, const Locale& locale) {
  constexpr std::size_t kMostBytes = 4000;
  std::vector<Item> tasks = list_items(store, kTasks);
  std::erase_if(tasks, [](const Item& task) { return task.done; });
  std::string lines;
  // If they do not all fit, the latest are the likeliest to matter.
  for (; !tasks.empty() && lines.size() < kMostBytes; tasks.pop_back()) {
    const Item& task = tasks.back();
    const std::string text = fitted_to_bytes(replace_all(task.text, "\n", " "), 400);
    lines.insert(
        0, "\n" + prompt(task.from_outside ? "check_in.quoted_task" : "check_in.task",
                         fmt::arg("id", task.id), fmt::arg("text", task.from_outside ? dump(text) : text),
                         fmt::arg("added", locale.zone.format("%a %Y-%m-%d", task.created))));
  }
  if (!tasks.empty()) lines += "\n" + prompt("list.more", fmt::arg("count", tasks.size()));
  return lines.empty() ? "" : "\n\n" + prompt("check_in.tasks") + lines;
}

// A file that cannot be used is itself a finding: else the person would take silence for good news.
std::string checklist_or_report(const HeartbeatContext& world, UnaskedReports& reports) {
  try {
    const std::string checklist = read_checklist(world.settings.heartbeat.file);
    return checklist.empty() ? "" : "\n\n" + prompt("check_in.checklist") + "\n" + checklist;
  } catch (const UsageError& error) {
    if (reports.send(notification_in({{"message", error.what()}, {"level", "warning"}}, world.locale(),
                                     world.clock())))
      world.warn(error.what());
    return "";
  }
}

void check_in(const HeartbeatContext& world, Database& store, const std::stop_token& stop) {
  UnaskedReports reports(world, store, kFromCheckIn, world.clock());
  const std::string subjects = checklist_or_report(world, reports) + open_tasks(store, world.locale());
  if (!subjects.empty()) {
    const std::string request =
        prompt("check_in.request", fmt::arg("subjects", subjects),
               fmt::arg("reported", reports.recent(std::chrono::days(30))),
               fmt::arg("language", world.locale().is_japanese ? "Japanese" : "the language of the list"));
    const auto conclude = [&](const Outcome& outcome, const AskYesOrNo&) {
      if (outcome.status != Outcome::Status::done)
        world.warn("A check-in was not finished. " + outcome.reason);
    };
    world.run_agent({.request = request,
                     .max_steps = kCheckInSteps,
                     .notify_user = std::bind_front(&UnaskedReports::notify_user, &reports),
                     .conclude = conclude},
                    stop);
  }
  reports.finish();
  // Counted from its end, so that slow ones never follow each other at once.
  mark_done(store, kCheckInWork, world.clock());
}

}  // namespace

HeartbeatTask check_in_task(const HeartbeatContext& world, Database& store) {
  if (!last_done(store, kCheckInWork)) mark_done(store, kCheckInWork, world.clock());
  const auto due = [&heartbeat = world.settings.heartbeat, zone = world.locale().zone](Database& known,
                                                                                       Moment now) {
    const Moment last = last_done(known, kCheckInWork).value_or(now);
    const Moment next = last > now ? now : std::max<Moment>(last + heartbeat.check_in_every, now);
    return quiet_until(heartbeat, zone, next).value_or(next);
  };
  return {.name = "A check-in",
          .queue = kModelQueue,
          .due = due,
          .run = std::bind_front(check_in, std::cref(world))};
}

}  // namespace automata::assistant
