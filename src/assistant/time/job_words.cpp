#include "assistant/daemon_instance.hpp"
#include "assistant/schedule/jobs.hpp"
#include "base/text.hpp"

namespace automata::assistant {
namespace {

std::string timing_in_words(const Job& job, Locale locale) {
  locale.zone = Zone(job.zone);
  const std::string rule = job.repeat.in_words(locale);
  return rule.empty() ? locale.date(job.due) : locale.say({"{}, {}", "{}、{}"}, locale.date(job.due), rule);
}

std::string on_one_line(const std::string& text) { return replace_all(text, "\n", " "); }

}  // namespace

std::string describe(const Job& job, const Locale& locale) {
  const std::string mark = job.kind == Job::Kind::task ? locale.say({" (task)", "（タスク）"}) : "";
  return fmt::format("#{} {}{}: {}", job.id, timing_in_words(job, locale), mark, on_one_line(job.text));
}

std::string receipt(const Job& job, const Locale& locale) {
  const Words words = job.kind == Job::Kind::task
                          ? Words{"Task #{} set for {}: {}", "タスク #{} を {} に設定しました: {}"}
                          : Words{"Reminder #{} set for {}: {}", "リマインダー #{} を {} に設定しました: {}"};
  return locale.say(words, job.id, timing_in_words(job, locale), on_one_line(job.text));
}

std::string cancel_receipt(const Job& job, const Locale& locale) {
  return locale.say({"Cancelled {}", "取り消しました: {}"}, describe(job, locale));
}

Json to_json(const Job& job, const Locale& locale) {
  return {{"id", std::to_string(job.id)},
          {"text", job.text},
          {"kind", job.kind == Job::Kind::task ? "task" : "reminder"},
          {"due", Zone(job.zone).iso(job.due)},
          {"timezone", job.zone},
          {"repeat", job.repeat.in_words(locale)}};
}

std::string no_daemon_warning(const Locale& locale) {
  if (running_daemon_url()) return "";
  return locale.say({"No daemon is running, so nothing is delivered until you start `local-automata daemon`.",
                     "デーモンが動いていないため、`local-automata daemon` を起動するまで届きません。"});
}

}  // namespace automata::assistant
