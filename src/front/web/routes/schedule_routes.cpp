#include "assistant/daemon_instance.hpp"
#include "assistant/notify/held_reports.hpp"
#include "assistant/notify/outbox.hpp"
#include "assistant/schedule/jobs.hpp"
#include "assistant/schedule/lists.hpp"
#include "front/web/router.hpp"

namespace automata::web {
namespace {

std::int64_t schedule_id_in(const Call& call) { return assistant::read_id(call.part("id")).value_or(0); }

Json list_item_json(const assistant::Item& item) {
  return {{"id", std::to_string(item.id)}, {"list", item.list}, {"text", item.text}, {"done", item.done}};
}

void get_schedule(Call& call, Database& store, const assistant::Locale& locale) {
  Json jobs = Json::array();
  for (const assistant::Job& job : assistant::list_jobs(store))
    jobs.push_back(assistant::to_json(job, locale));
  call.answer({{"jobs", jobs}, {"daemon", running_daemon_url().has_value()}});
}

void post_job(Call& call, Database& store, const assistant::Locale& locale) {
  const std::string kind = call.optional_text("kind").value_or("reminder");
  if (kind != "reminder" && kind != "task") throw UsageError(R"(`kind` must be "reminder" or "task".)");
  const assistant::JobRequest request{
      call.text("when"), call.text("text"), call.optional_text("repeat").value_or(""),
      kind == "task" ? assistant::Job::Kind::task : assistant::Job::Kind::reminder};
  const assistant::Job job = assistant::plan_job(request, locale, assistant::real_now());
  call.answer(assistant::to_json(assistant::add_job(store, job, locale), locale));
}

void delete_job(Call& call, Database& store, const assistant::Locale& /*locale*/) {
  if (!assistant::cancel_job(store, schedule_id_in(call)))
    throw HttpError(404, "There is no such job. It may have gone out, or been cancelled, already.");
}

void get_notifications(Call& call, Database& store, const assistant::Locale& locale) {
  const int limit = call.number_in_query("limit", 50, 1000);
  Json notifications = Json::array();
  for (const auto& [notification, undelivered] : assistant::sent_notifications(store, limit)) {
    Json shown = automata::to_json(assistant::announcement_of(notification, locale));
    shown["undelivered"] = Json::array();
    for (const auto& [channel, error] : undelivered)
      shown["undelivered"].push_back({{"channel", channel}, {"error", error}});
    notifications.push_back(std::move(shown));
  }
  Json held = Json::array();
  for (const auto& [report, reason, earlier] : assistant::held_reports(store, limit)) {
    Json shown = automata::to_json(assistant::announcement_of(report, locale));
    shown["reason"] = reason;
    shown["earlier"] = earlier;
    held.push_back(std::move(shown));
  }
  call.answer({{"notifications", notifications}, {"held", held}});
}

void get_list_items(Call& call, Database& store, const assistant::Locale& /*locale*/) {
  Json items = Json::array();
  for (const assistant::Item& item : assistant::list_items(store)) items.push_back(list_item_json(item));
  call.answer({{"items", items}});
}

[[noreturn]] void refuse_list_item() {
  throw HttpError(404, "There is no such item. It may have been removed already.");
}

void patch_list_item(Call& call, Database& store, const assistant::Locale& locale) {
  const assistant::ItemChange change{call.optional_text("text"), call.optional_flag("done")};
  if (!change.text && !change.done) throw UsageError("Give `text`, `done` or both.");
  const auto item = assistant::change_item(store, schedule_id_in(call), change, locale);
  if (!item) refuse_list_item();
  call.answer(list_item_json(*item));
}

void delete_list_item(Call& call, Database& store, const assistant::Locale& /*locale*/) {
  if (!assistant::remove_item(store, schedule_id_in(call))) refuse_list_item();
}

}  // namespace

void add_schedule_routes(Routes& routes, const SettingsOf& settings_of) {
  const auto add = [&](const char* method, const char* pattern,
                       void (*handle)(Call&, Database&, const assistant::Locale&)) {
    routes.add(method, pattern, [settings_of, handle](Call& call) {
      const Settings settings = settings_of(call);
      Database store = assistant::open_schedule();
      handle(call, store, {settings.language, settings.timezone});
    });
  };
  add("GET", "/api/schedule", get_schedule);
  add("POST", "/api/schedule", post_job);
  add("DELETE", "/api/schedule/{id}", delete_job);
  add("GET", "/api/notifications", get_notifications);
  add("GET", "/api/lists", get_list_items);
  add("PATCH", "/api/lists/{id}", patch_list_item);
  add("DELETE", "/api/lists/{id}", delete_list_item);
}

}  // namespace automata::web
