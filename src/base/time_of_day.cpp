#include "base/time_words.hpp"

namespace automata {
namespace {

/// A time as it was written, before the half of the day is known.
struct WrittenTime {
  int hour = 0;
  int minute = 0;
  int second = 0;
  TimeOfDay::Form form = TimeOfDay::Form::bare;
};

std::optional<int> take_two_digits(std::string_view& text) {
  return std::min(text.find_first_not_of("0123456789"), text.size()) == 2 ? take_number(text) : std::nullopt;
}

/// Takes such as "30分", and gives the number.
std::optional<int> take_count_of(std::string_view& text, std::string_view unit) {
  auto rest = text;
  const auto count = take_number(rest);
  if (!count || !take_word(rest, unit)) return std::nullopt;
  text = rest;
  return count;
}

std::optional<WrittenTime> take_written_time(std::string_view& text) {
  const bool half_past = take_word(text, "half past");
  const bool quarter_past = take_word(text, "a quarter past|quarter past");
  const auto hour = take_number(text);
  if (!hour) return std::nullopt;
  WrittenTime face{.hour = *hour, .minute = (half_past ? 30 : 0) + (quarter_past ? 15 : 0)};
  if (auto rest = text; take_word(rest, ":|.")) {
    const auto minute = take_two_digits(rest);
    if (!minute) return text.starts_with('.') ? std::optional(face) : std::nullopt;
    face.minute = *minute;
    if (text.starts_with(':')) face.form = TimeOfDay::Form::certain;
    text = rest;
    if (!take_word(rest, ":")) return face;
    face.second = take_two_digits(rest).value_or(60);
    text = rest;
  } else if (!text.starts_with("時間") && take_word(text, "時")) {
    face.form = TimeOfDay::Form::hour_mark;
    face.minute = take_word(text, "半") ? 30 : take_count_of(text, "分").value_or(0);
    face.second = take_count_of(text, "秒").value_or(0);
  } else {
    take_word(text, "o'clock|o’clock|oclock");
  }
  return face;
}

DayPart take_day_part(std::string_view& text) {
  if (take_word(text, "a.m.|a.m|am|in the morning|morning|午前|早朝|朝")) return DayPart::morning;
  if (take_word(text, "p.m.|p.m|pm|in the afternoon|afternoon|in the evening|evening|午後|夕方"))
    return DayPart::afternoon;
  if (take_word(text, "at night|night|深夜|夜中|夜|晩")) return DayPart::night;
  return DayPart::unknown;
}

std::optional<int> hour_of_day(const WrittenTime& face, DayPart part) {
  const int hour = face.hour;
  const bool japanese = face.form == TimeOfDay::Form::hour_mark;
  switch (part) {
    case DayPart::morning:
      // 午前12時 is noon by law and midnight by habit.
      if (hour > 12 || (hour == 12 && japanese)) return std::nullopt;
      return hour % 12;
    case DayPart::afternoon:
      if (hour > 23) return std::nullopt;
      return hour < 12 ? hour + 12 : hour;
    case DayPart::night:
      if (hour < 5 || hour == 12) return 24 + (hour % 12);
      return hour < 12 ? hour + 12 : hour;
    case DayPart::unknown:
      break;
  }
  return hour;
}

}  // namespace

std::optional<TimeOfDay> take_time_of_day(std::string_view& text, DayPart part) {
  using std::chrono::hours;
  if (take_word(text, "12 noon|noon|midday|正午")) return TimeOfDay{hours(12)};
  if (take_word(text, "12 midnight|midnight")) return TimeOfDay{hours(24)};

  auto rest = text;
  const bool daytime = take_word(rest, "お昼|昼");
  if (const auto before = take_day_part(rest); before != DayPart::unknown) part = before;
  take_word(rest, "の|at");
  const bool padded = rest.starts_with('0');
  const auto face = take_written_time(rest);
  if (!face || face->hour > 29 || face->minute > 59 || face->second > 59) return std::nullopt;
  if (const auto after = take_day_part(rest); after != DayPart::unknown) {
    if (part != DayPart::night || after != DayPart::afternoon) part = after;
  }
  if (daytime) part = face->hour == 10 || face->hour == 11 ? DayPart::morning : DayPart::afternoon;
  const auto hour = hour_of_day(*face, part);
  // "25時" is one in the morning, but "25:00" is as likely a typo.
  const bool runs_over = face->hour > 24 || (face->hour == 24 && face->minute > 0);
  if (!hour || (runs_over && face->form != TimeOfDay::Form::hour_mark)) return std::nullopt;

  const bool plain = face->form == TimeOfDay::Form::hour_mark && (padded || *hour >= 12);
  text = rest;
  return TimeOfDay{hours(*hour) + std::chrono::minutes(face->minute) + std::chrono::seconds(face->second),
                   part != DayPart::unknown || plain ? TimeOfDay::Form::certain : face->form};
}

std::optional<std::chrono::seconds> parse_time_of_day(std::string_view text) {
  using std::chrono::hours;
  const auto folded = fold_time_words(text);
  std::string_view rest = folded;
  const auto time = take_time_of_day(rest);
  if (!time || !rest.empty() || time->form == TimeOfDay::Form::bare) return std::nullopt;
  return time->since_midnight % hours(24);
}

}  // namespace automata
