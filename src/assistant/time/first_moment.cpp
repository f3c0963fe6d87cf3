#include "assistant/time/time_phrase.hpp"

#include <bit>

namespace automata::assistant {
namespace {

namespace chrono = std::chrono;

class DayFinder {
 public:
  DayFinder(const TimePhrase& phrase, const Locale& locale, Moment now)
      : phrase_(phrase), locale_(locale), now_(now), today_(locale.zone.day_of(now)), time_(time_of_day()) {}

  DayAndTime find() const {
    const chrono::local_days day = find_day();
    if (phrase_.weekdays != 0 && !is_named_weekday(day)) {
      ask({"That date falls on {}, not on the weekday given. Which is meant?",
           "その日は{}曜日で、指定の曜日と合いません。どちらでしょうか？"},
          locale_.weekday(chrono::weekday(day)));
    }
    return {day, time_, moment_on(day)};
  }

 private:
  template <class... Values>
  [[noreturn]] void ask(const Localized& question, const Values&... values) const {
    throw UsageError(locale_.format(question, values...));
  }

  chrono::seconds time_of_day() const {
    if (!phrase_.time) {
      if (phrase_.counts_from_now) return locale_.zone.time_of(now_);
      ask({"At what time of day? Add one, such as 8am or 20:00.",
           "何時でしょうか？「8時」「20:00」のように時刻も書いてください。"});
    }
    const chrono::seconds time = phrase_.time->since_midnight;
    if (could_be_twelve_hours_later(*phrase_.time)) {
      const chrono::seconds early = time % chrono::hours(12);
      ask({"Is that {} or {}? Give one of them, or add am or pm.",
           "{} と {} のどちらでしょうか？24時間制で書くか、午前か午後を付けてください。"},
          format_clock_time(early), format_clock_time(early + chrono::hours(12)));
    }
    return time;
  }

  // "明日8時" is in the morning. "3時" seldom is, nor is "8時" when it is said at noon.
  bool could_be_twelve_hours_later(const TimeOfDay& time) const {
    if (time.form == TimeOfDay::Form::certain || time.since_midnight >= chrono::hours(13)) return false;
    if (time.form == TimeOfDay::Form::bare || time.since_midnight < chrono::hours(6)) return true;
    const bool may_be_today =
        phrase_.days_ahead == 0 || (!phrase_.names_a_day() && phrase_.unit == Repeat::Unit::never);
    const chrono::seconds since = locale_.zone.time_of(now_) - time.since_midnight;
    return may_be_today && since >= chrono::seconds(0) && since < chrono::hours(12);
  }

  Moment moment_on(chrono::local_days day) const {
    if (!phrase_.utc_offset) return locale_.zone.moment(day + time_);
    return Moment(day.time_since_epoch() + time_ - *phrase_.utc_offset);
  }

  bool is_named_weekday(chrono::local_days day) const {
    return (phrase_.weekdays & only(chrono::weekday(day))) != 0;
  }

  chrono::local_days find_day() const {
    if (phrase_.month) return day_of_date();
    if (phrase_.months_ahead || phrase_.day || phrase_.is_month_end) return day_of_month();
    if (phrase_.days_ahead) return today_ + chrono::days(*phrase_.days_ahead);
    if (phrase_.weekdays != 0 || phrase_.weeks_ahead) return day_of_week();
    chrono::local_days day = today_ - chrono::days(1);
    while (moment_on(day) <= now_) day += chrono::days(1);
    return day;
  }

  [[noreturn]] void refuse_date() const {
    ask({"There is no such date. Write it as year-month-day, such as 2027-01-05.",
         "その日付は存在しません。2027-01-05 のように年・月・日の順で書いてください。"});
  }

  chrono::local_days day_of_date() const {
    if (phrase_.may_be_day_first && (!locale_.is_japanese || phrase_.year)) {
      ask({"Is {0}/{1} month {0} or month {1}? Write the date as year-month-day, such as 2027-01-05.",
           "{0}/{1} は{0}月と{1}月のどちらでしょうか？2027-01-05 のように年から書いてください。"},
          *phrase_.month, *phrase_.day);
    }
    if (*phrase_.month > 12 || *phrase_.day > 31 || phrase_.year > 9999) refuse_date();
    const chrono::month_day date = chrono::month(*phrase_.month) / *phrase_.day;
    if (phrase_.year ? !(*phrase_.year / date).ok() : !date.ok()) refuse_date();
    if (phrase_.year) return chrono::local_days(*phrase_.year / date);
    // A date of the last weeks is more likely a mistake than meant for next year, so it is left in the past.
    const chrono::local_days earliest = today_ - chrono::days(30);
    chrono::year year = chrono::year_month_day(earliest).year();
    while (!(year / date).ok() || chrono::local_days(year / date) < earliest) ++year;
    return chrono::local_days(year / date);
  }

  chrono::local_days day_of_month() const {
    const chrono::year_month_day date(today_);
    if (!phrase_.day && !phrase_.is_month_end && !phrase_.counts_from_now) ask_for_day();
    if (phrase_.day && (*phrase_.day < 1 || *phrase_.day > 31)) refuse_date();
    const chrono::day wanted = phrase_.is_month_end ? chrono::day(31)
                               : phrase_.day        ? chrono::day(*phrase_.day)
                                                    : date.day();
    const bool may_clamp = !phrase_.day || phrase_.unit == Repeat::Unit::months;
    for (auto month = date.year() / date.month() + chrono::months(phrase_.months_ahead.value_or(0));;
         month += chrono::months(1)) {
      const chrono::local_days day(month / std::min(wanted, (month / chrono::last).day()));
      const bool exists = may_clamp || (month / wanted).ok();
      if (exists && (phrase_.months_ahead || moment_on(day) > now_)) return day;
      if (phrase_.months_ahead) refuse_date();
    }
  }

  [[noreturn]] void ask_for_day() const {
    ask({"On which day? Name one, or say \"every\" to repeat it.",
         "どの日でしょうか？日を一つ指定するか、繰り返すなら「毎週」などを付けてください。"});
  }

  chrono::local_days day_of_week() const {
    const bool repeats = phrase_.unit != Repeat::Unit::never;
    if (phrase_.weekdays == 0 || (!repeats && !std::has_single_bit(phrase_.weekdays))) ask_for_day();
    chrono::local_days day = today_ - chrono::days(1);
    if (phrase_.weeks_ahead) day = monday_of(today_) + chrono::weeks(*phrase_.weeks_ahead);
    if (phrase_.says_next) day = today_ + chrono::days(1);
    while (!is_named_weekday(day) || (!phrase_.weeks_ahead && moment_on(day) <= now_)) day += chrono::days(1);
    if (phrase_.says_next && monday_of(day) == monday_of(today_)) {
      ask({"Is that {} or {}? Give the date.", "{} と {} のどちらでしょうか？日付で指定してください。"},
          locale_.date(moment_on(day)), locale_.date(moment_on(day + chrono::weeks(1))));
    }
    return day;
  }

  const TimePhrase& phrase_;
  const Locale& locale_;
  Moment now_;
  chrono::local_days today_;
  chrono::seconds time_;
};

}  // namespace

DayAndTime first_moment(const TimePhrase& phrase, const Locale& locale, Moment now) {
  const auto local = [&](Moment moment) {
    return DayAndTime{locale.zone.day_of(moment), locale.zone.time_of(moment), moment};
  };
  if (phrase.span && phrase.span_is_past_the_hour) {
    const Moment hour = chrono::floor<chrono::seconds>(now) - (locale.zone.time_of(now) % chrono::hours(1));
    return local(hour + *phrase.span);
  }
  if (phrase.span) return local(now + *phrase.span);
  if (phrase.counts_from_now && !phrase.time && !phrase.names_a_day()) return local(now);
  const DayAndTime found = DayFinder(phrase, locale, now).find();
  return phrase.utc_offset ? local(found.moment) : found;
}

}  // namespace automata::assistant
