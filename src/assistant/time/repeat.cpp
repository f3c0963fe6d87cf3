#include "assistant/time/when.hpp"

#include <algorithm>

namespace automata::assistant {
namespace {

std::string every_count(std::int64_t count, const Localized& one, const Localized& several,
                        const Locale& locale) {
  return locale.format(count == 1 ? one : several, count);
}

std::string interval_in_words(std::int64_t seconds, const Locale& locale) {
  if (seconds % 3600 == 0)
    return every_count(seconds / 3600, {"every hour", "1時間ごと"}, {"every {} hours", "{}時間ごと"}, locale);
  if (seconds % 60 == 0)
    return every_count(seconds / 60, {"every minute", "1分ごと"}, {"every {} minutes", "{}分ごと"}, locale);
  return every_count(seconds, {"every second", "1秒ごと"}, {"every {} seconds", "{}秒ごと"}, locale);
}

std::string weeks_in_words(const Repeat& repeat, const Locale& locale) {
  if (repeat.every == 1 && repeat.weekdays == kMondayToFriday)
    return locale.format({"every weekday", "平日"});
  std::string days;
  for (unsigned number = 1; number <= 7; ++number) {
    const std::chrono::weekday day(number);
    if ((repeat.weekdays & only(day)) == 0) continue;
    if (!days.empty()) days += locale.format({", ", "・"});
    days += locale.weekday(day);
  }
  return repeat.every == 1 ? locale.format({"every {}", "毎週{}曜"}, days)
                           : locale.format({"every {} weeks on {}", "{}週間ごとの{}曜"}, repeat.every, days);
}

std::string months_in_words(const Repeat& repeat, const Locale& locale) {
  if (repeat.every % 12 == 0)
    return every_count(repeat.every / 12, {"every year", "毎年"}, {"every {} years", "{}年ごと"}, locale);
  return every_count(repeat.every, {"every month", "毎月"}, {"every {} months", "{}か月ごとの"}, locale) +
         locale.format(repeat.day_of_month == 31 ? Localized{" on the last day", "末日"}
                                                 : Localized{" on day {}", "{}日"},
                       repeat.day_of_month);
}

}  // namespace

std::chrono::local_days monday_of(std::chrono::local_days day) {
  return day - (std::chrono::weekday(day) - std::chrono::Monday);
}

bool falls_on(const Repeat& repeat, std::chrono::local_days day) {
  if (repeat.unit == Repeat::Unit::days) return (day - repeat.first_day).count() % repeat.every == 0;
  if (repeat.unit == Repeat::Unit::weeks) {
    return (repeat.weekdays & only(std::chrono::weekday(day))) != 0 &&
           (monday_of(day) - monday_of(repeat.first_day)).count() / 7 % repeat.every == 0;
  }
  const std::chrono::year_month_day date(day);
  const std::chrono::year_month_day first(repeat.first_day);
  const std::chrono::year_month month = date.year() / date.month();
  return (month - first.year() / first.month()).count() % repeat.every == 0 &&
         date.day() == std::min(std::chrono::day(repeat.day_of_month), (month / std::chrono::last).day());
}

Moment next_run(const Repeat& repeat, Moment last, Moment now, const Zone& zone) {
  if (repeat.unit == Repeat::Unit::never) return kNever;
  if (repeat.unit == Repeat::Unit::seconds) {
    const std::chrono::seconds period(repeat.every);
    return last + ((((now - last) / period) + 1) * period);
  }
  const std::chrono::days one_day(1);
  for (auto day = std::max(repeat.first_day, zone.day_of(now) - one_day);; day += one_day) {
    if (falls_on(repeat, day) && zone.moment(day + repeat.time) > now) return zone.moment(day + repeat.time);
  }
}

std::string in_words(const Repeat& repeat, const Locale& locale) {
  if (repeat.unit == Repeat::Unit::never) return "";
  if (repeat.unit == Repeat::Unit::seconds) return interval_in_words(repeat.every, locale);
  std::string days = every_count(repeat.every, {"every day", "毎日"}, {"every {} days", "{}日ごと"}, locale);
  if (repeat.unit == Repeat::Unit::weeks) days = weeks_in_words(repeat, locale);
  if (repeat.unit == Repeat::Unit::months) days = months_in_words(repeat, locale);
  return locale.format({"{} at {}", "{} {}"}, days, format_clock_time(repeat.time));
}

}  // namespace automata::assistant
