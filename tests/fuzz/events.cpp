// The inside of a calendar: its events' times, zones and rules.

#include "assistant/calendar/occurrences.hpp"
#include "fuzz/targets.hpp"

namespace automata::fuzz {

void events(std::string_view input) {
  using namespace std::chrono_literals;
  calendar::Component read;
  try {
    read = calendar::parse_calendar("BEGIN:VCALENDAR\n" + std::string(input) + "\nEND:VCALENDAR\n");
  } catch (const Error&) {
    return;
  }
  const calendar::Instant march = std::chrono::sys_days(2027y / 3 / 1);
  const calendar::TimeRange range{march, march + std::chrono::days(31)};
  calendar::Zones zones(read, assistant::Zone("America/New_York"));
  const calendar::Occurrences all = calendar::find_occurrences(read, range, zones);
  for (const calendar::Occurrence& one : all.found) {
    require(one.time.from <= one.time.until, "no event ends before it begins");
    require(range.meets(one.time), "an occurrence is in the range");
  }
  for (const calendar::Occurrences::Skipped& skipped : all.skipped)
    require(*skipped.cause.what() != '\0', "a skipped event has a cause");
}

}  // namespace automata::fuzz
