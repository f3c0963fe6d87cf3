#include <CLI/CLI.hpp>

#include "actions.hpp"
#include "assistant/schedule/jobs.hpp"
#include "automata/error.hpp"
#include "front/terminal/front_end.hpp"
#include "front/terminal/output/line.hpp"

namespace automata {
namespace {

struct RemindOptions {
  assistant::JobRequest request;
  bool json = false;
  std::string id;
};

void add_reminder(const RemindOptions& options, const assistant::Locale& locale) {
  const assistant::Job job = assistant::plan_job(options.request, locale, assistant::real_now());
  Database store = assistant::open_schedule();
  terminal::print_line(assistant::receipt(assistant::add_job(store, job, locale), locale));
  if (const std::string warning = assistant::no_daemon_warning(locale); !warning.empty())
    terminal::print_warning(warning);
}

void print_reminders(const RemindOptions& options, const assistant::Locale& locale) {
  Database store = assistant::open_schedule();
  const std::vector<assistant::Job> jobs = assistant::list_jobs(store);
  if (options.json) {
    Json list = Json::array();
    for (const assistant::Job& job : jobs) list.push_back(assistant::to_json(job, locale));
    terminal::print_json(list.dump() + "\n");
    return;
  }
  for (const assistant::Job& job : jobs) terminal::print_line(assistant::describe(job, locale));
  const std::string warning = assistant::no_daemon_warning(locale);
  if (jobs.empty())
    terminal::print_line(locale.say({"There are no reminders.", "リマインダーはありません。"}));
  if (!jobs.empty() && !warning.empty()) terminal::print_warning(warning);
}

void cancel_reminder(const RemindOptions& options, const assistant::Locale& locale) {
  Database store = assistant::open_schedule();
  const auto job = assistant::cancel_job(store, assistant::read_id(options.id).value_or(0));
  if (!job) {
    throw Error(
        locale.say({"There is no reminder {}. `local-automata remind list` shows their numbers.",
                    "リマインダー {} はありません。番号は `local-automata remind list` で確認できます。"},
                   options.id));
  }
  terminal::print_line(assistant::cancel_receipt(*job, locale));
}

}  // namespace

void add_remind_command(CLI::App& app, Action& chosen) {
  const auto options = std::make_shared<RemindOptions>();
  CLI::App* remind =
      app.add_subcommand("remind", "Set, list and cancel reminders")->fallthrough()->require_subcommand(1);
  const auto add_own = [&](const std::string& name, const std::string& help, auto work) {
    return add_action(*remind, chosen, name, help, [options, work](const Settings& settings) {
      work(*options, assistant::Locale(settings.language, settings.timezone));
    });
  };

  CLI::App* add = add_own("add", "Set a reminder", add_reminder);
  add->add_option("WHEN", options->request.when,
                  R"(Such as 10m, "tomorrow 8am", "2027-01-05 09:00" or 明日8時)")
      ->required();
  add->add_option("TEXT", options->request.text, "What to say")->required();
  add->add_option("--repeat", options->request.repeat,
                  R"(Such as daily, weekdays, "every Monday", monthly or 2h)")
      ->type_name("RULE");
  add->add_flag_callback(
      "--task", [options] { options->request.kind = assistant::Job::Kind::task; },
      "Have the agent do TEXT, and report");
  add_own("list", "List them, the next first", print_reminders)
      ->add_flag("--json", options->json, "As a JSON array");
  add_own("cancel", "Cancel one", cancel_reminder)->add_option("ID", options->id, "Its number")->required();
}

}  // namespace automata
