#include "assistant/time/when.hpp"

#include "assistant/time/time_phrase.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::assistant {
namespace {

constexpr std::size_t kMaxWhenBytes = 200;
constexpr std::chrono::years kMaxDistance(100);

[[noreturn]] void refuse_words(const Localized& message, std::string_view words, const Locale& locale) {
  throw UsageError(locale.format(message, escape_invalid_utf8(utf8_head(words, kMaxWhenBytes))));
}

[[noreturn]] void refuse_when(std::string_view when, const Locale& locale) {
  refuse_words(
      {R"(Cannot read "{}" as a time. Write it like "10m", "tomorrow 8am" or "2027-01-05 09:00".)",
       "「{}」を日時として読めません。「10分後」「明日8時」「2027-01-05 09:00」のように書いてください。"},
      when, locale);
}

[[noreturn]] void refuse_rule(std::string_view rule, const Locale& locale) {
  refuse_words({R"(Cannot repeat by "{}". Write it like "daily", "weekdays", "every Monday", "monthly" or )"
                R"("every 2h", from a second to ten years, or leave it out.)",
                "「{}」では繰り返せません。「毎日」「平日」「毎週月曜」「毎月」「2時間ごと」のように、"
                "1秒から10年の間で書いてください。"},
               rule, locale);
}

bool means_no_rule(std::string_view rule) {
  const std::string folded = replace_all(fold_time_words(rule), " ", "-");
  return folded.empty() ||
         is_among(folded,
                  "none no never once false null nil n/a 0 1 - 1-time 1-off just-once no-repeat "
                  "なし 無し しない いいえ 1回 1度 1回だけ 1度だけ 1回のみ");
}

bool is_coherent(const TimePhrase& phrase) {
  if (phrase.span && (phrase.time || phrase.names_a_day())) return false;
  if (phrase.says_next && phrase.weekdays == 0) return false;
  if (phrase.is_month_end && phrase.day) return false;
  const bool has_date = phrase.day || phrase.is_month_end;
  if ((phrase.days_ahead || phrase.weeks_ahead) && (has_date || phrase.months_ahead)) return false;
  // "The first Monday of each month" is no rule that we have.
  if (phrase.unit == Repeat::Unit::months && phrase.weekdays != 0 && !phrase.month) return false;
  return !(phrase.month && phrase.months_ahead) && !(phrase.days_ahead && phrase.weeks_ahead);
}

TimePhrase read_rule(std::string_view words, const Locale& locale) {
  if (words.size() > kMaxWhenBytes) refuse_rule(words, locale);
  for (const std::string_view opening : {"", "every "}) {
    const auto rule = read_time_phrase(std::string(opening).append(words == "週末" ? "weekends" : words));
    if (rule && rule->unit != Repeat::Unit::never && is_coherent(*rule) && rule->zone_word.empty())
      return *rule;
  }
  refuse_rule(words, locale);
}

Repeat rule_in(const TimePhrase& phrase) {
  Repeat repeat{phrase.unit, phrase.every};
  if (phrase.unit == Repeat::Unit::weeks) repeat.weekdays = phrase.weekdays;
  if (phrase.unit == Repeat::Unit::months)
    repeat.day_of_month = phrase.is_month_end ? 31 : phrase.day.value_or(0);
  return repeat;
}

// Fills in what the phrase lacks from the separate rule. False if they disagree.
bool join_rule(TimePhrase& phrase, Repeat& repeat, const TimePhrase& rule) {
  const bool has_own = phrase.unit != Repeat::Unit::never;
  if (phrase.time && rule.time && phrase.time->since_midnight != rule.time->since_midnight) return false;
  if (!phrase.span && rule.time) phrase.time = rule.time;
  phrase.says_until = phrase.says_until || rule.says_until;
  // Models send "daily" or "weekly" beside a `when` that says more.
  if (has_own && repeat.weekdays != 0 && rule.weekdays == 0 && rule.every == 1)
    return rule.unit == Repeat::Unit::days || rule.unit == Repeat::Unit::weeks;
  const bool is_narrowed = phrase.unit == Repeat::Unit::days && rule.weekdays != 0;
  if (has_own && !is_narrowed && (phrase.unit != rule.unit || phrase.every != rule.every)) return false;
  phrase.unit = rule.unit;
  phrase.every = rule.every;
  repeat = rule_in(phrase);
  if (const Repeat given = rule_in(rule); given.weekdays != 0 || given.day_of_month != 0) repeat = given;
  if (!phrase.span && !phrase.names_a_day()) {
    phrase.weekdays = rule.weekdays;
    phrase.month = rule.month;
    phrase.day = rule.day;
    phrase.is_month_end = rule.is_month_end;
    phrase.may_be_day_first = rule.may_be_day_first;
  }
  return true;
}

bool is_within_limits(const Repeat& repeat) {
  constexpr std::int64_t kDay = 86400;
  constexpr std::int64_t kUnitSeconds[] = {1, 1, kDay, 7 * kDay, 30 * kDay};
  return repeat.every >= 1 && repeat.every * kUnitSeconds[static_cast<int>(repeat.unit)] <= 3660 * kDay &&
         repeat.day_of_month <= 31;
}

void check_single_time(const TimePhrase& phrase, const DayAndTime& start, const Locale& locale, Moment now) {
  if (start.moment <= now) {
    throw UsageError(locale.format({"{} is past: it is now {}. Give a later time.",
                                    "{} は過去です（現在は {}）。これからの日時を指定してください。"},
                                   locale.date(start.moment), locale.date(now)));
  }
  if (!phrase.time || phrase.utc_offset || !phrase.zone_word.empty()) return;
  const int shown = locale.zone.occurrences(start.day + start.time);
  if (shown == 0) {
    throw UsageError(
        locale.format({"The clocks skip {} that night, and go on at {}. Give another time.",
                       "その夜は時計が進むため {} がなく、{} に飛びます。別の時刻を指定してください。"},
                      format_clock_time(start.time), locale.date(start.moment)));
  }
  if (shown == 2) {
    throw UsageError(
        locale.format({"The clocks show {} twice that night. Add the offset: {} is the first.",
                       "その夜は時計が戻るため {} が2回あります。時差を付けてください。1回目は {} です。"},
                      format_clock_time(start.time), locale.zone.iso(start.moment)));
  }
}

void check_rule(const TimePhrase& phrase, const Repeat& repeat, const DayAndTime& start,
                const Locale& locale) {
  if (phrase.says_until) {
    throw UsageError(locale.format(
        {"A rule cannot have an end. Set it without one, and cancel it then.",
         "繰り返しに期限は付けられません。期限なしで設定し、不要になったら取り消してください。"}));
  }
  // A rule is kept in our own zone, where the days that it names would be other days.
  const bool names_days = repeat.weekdays != 0 || repeat.day_of_month != 0;
  if (names_days && phrase.utc_offset &&
      std::chrono::floor<std::chrono::days>(start.moment + *phrase.utc_offset).time_since_epoch() !=
          start.day.time_since_epoch()) {
    throw UsageError(
        locale.format({"That is another day here: {}. Give the rule in local time.",
                       "こちらでは別の日になります（{}）。繰り返しは現地時刻で指定してください。"},
                      locale.date(start.moment)));
  }
}

Timing timing_of_rule(Repeat repeat, const DayAndTime& start, const Zone& zone, Moment now) {
  if (follows_calendar(repeat)) {
    repeat.first_day = start.day;
    repeat.time = start.time;
    if (repeat.unit == Repeat::Unit::weeks && repeat.weekdays == 0)
      repeat.weekdays = only(std::chrono::weekday(start.day));
    if (repeat.unit == Repeat::Unit::months && repeat.day_of_month == 0)
      repeat.day_of_month = static_cast<int>(unsigned(std::chrono::year_month_day(start.day).day()));
  }
  const bool starts_there = start.moment > now && (!follows_calendar(repeat) || falls_on(repeat, start.day));
  return {starts_there ? start.moment : next_run(repeat, start.moment, now, zone), repeat};
}

}  // namespace

Timing resolve_when(std::string_view when, std::string_view repeat, const Locale& locale, Moment now) {
  std::optional<TimePhrase> phrase = when.size() > kMaxWhenBytes ? std::nullopt : read_time_phrase(when);
  if (!phrase) refuse_when(when, locale);
  Repeat rule = rule_in(*phrase);
  const bool has_rule = repeat.size() > kMaxWhenBytes || !means_no_rule(repeat);
  if (has_rule && !join_rule(*phrase, rule, read_rule(repeat, locale))) {
    refuse_words({R"(The time and the rule "{}" disagree. Give the rule once.)",
                  "日時と繰り返し「{}」が食い違っています。繰り返しは一か所で指定してください。"},
                 repeat, locale);
  }
  if (!is_within_limits(rule)) refuse_rule(has_rule ? repeat : when, locale);
  if (rule.unit == Repeat::Unit::seconds && !phrase->time && !phrase->names_a_day())
    phrase->counts_from_now = true;
  const bool is_only_a_number = fold_time_words(when).find_first_not_of("0123456789") == std::string::npos;
  if (!is_coherent(*phrase) || (is_only_a_number && (phrase->time || !has_rule))) refuse_when(when, locale);

  const auto refuse_distance = [&] {
    refuse_words(
        {R"("{}" is over 100 years away. Check it.)", "「{}」は100年以上離れています。確認してください。"},
        when, locale);
  };
  if (phrase->span && std::chrono::abs(*phrase->span) > kMaxDistance) refuse_distance();
  const DayAndTime start = first_moment(*phrase, locale, now);
  if (std::chrono::abs(start.moment - now) > kMaxDistance) refuse_distance();
  if (!phrase->zone_word.empty() && phrase->zone_word != ascii_lower(locale.zone.format("%Z", start.moment)))
    refuse_when(when, locale);
  if (rule.unit != Repeat::Unit::never) {
    check_rule(*phrase, rule, start, locale);
    return timing_of_rule(rule, start, locale.zone, now);
  }
  check_single_time(*phrase, start, locale, now);
  return {start.moment, rule};
}

}  // namespace automata::assistant
