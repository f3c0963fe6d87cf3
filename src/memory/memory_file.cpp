#include "memory/memory_file.hpp"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/json_parser.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::memory {
namespace {

std::int64_t read_time(const Json& value, const cctz::time_zone& zone) {
  // Wider than the system clock's, whose nanoseconds would overflow on a slip in the year.
  using Time = std::chrono::time_point<std::chrono::system_clock, std::chrono::seconds>;
  constexpr std::int64_t kFurthest = 7'000'000'000;
  const std::string text = value.is_string() ? fold_width(value.get<std::string>()) : "";
  for (const char* format : {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%dT%H:%M%Ez",
                             "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%E*S %Ez", "%Y-%m-%d %H:%M:%E*S",
                             "%Y-%m-%d %H:%M %Ez", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    Time rough;
    if (!cctz::parse(format, replace_all(text, "/", "-"), zone, &rough)) continue;
    if (std::abs(rough.time_since_epoch().count()) > kFurthest) break;
    std::chrono::system_clock::time_point time;
    cctz::parse(format, replace_all(text, "/", "-"), zone, &time);
    return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
  }
  throw UsageError(fmt::format(R"("time" is {}. Write it in ISO 8601, such as "2027-01-05T09:00:00+09:00".)",
                               utf8_head(dump(value), 80)));
}

std::string read_name(const Json& line, std::string_view key) {
  constexpr std::size_t kMostBytes = 256;
  const Json& value = member(line, key);
  std::string name = value.is_number_integer() ? dump(value) : text_at(line, key);
  if (!value.is_null() && !value.is_string() && !value.is_number_integer())
    throw UsageError(fmt::format("\"{}\" must be text or a whole number.", key));
  if (name.size() > kMostBytes) throw UsageError(fmt::format("\"{}\" is over 256 bytes. Shorten it.", key));
  return name;
}

FileLine read_line(const Json& line, const cctz::time_zone& zone) {
  if (!line.is_string() && !member(line, "text").is_string())
    throw UsageError(R"(There is no "text". A line is like {"text": "The cat is called Mochi."})");
  FileLine read{{.id = read_name(line, "id"),
                 .text = line.is_string() ? line.get<std::string>() : text_at(line, "text"),
                 .speaker = read_name(line, "speaker"),
                 .conversation = read_name(line, "conversation")}};
  Memory& memory = read.memory;
  const Json& time = member(line, "time");
  read.is_dated = time.is_string() ? !text_at(line, "time").empty() : !time.is_null();
  if (read.is_dated) memory.time = read_time(time, zone);
  const bool is_spoken = !memory.speaker.empty() || !memory.conversation.empty();
  memory.kind = kind_asked_for(read_name(line, "kind")).value_or(is_spoken ? Kind::turn : Kind::fact);
  const std::string source = read_name(line, "source");
  if (!source.empty() && !source_named(source))
    throw UsageError("The source must be person, documents or web.");
  memory.source = source_named(source).value_or(Taint::none);
  const Json& pinned = member(line, "pinned");
  if (!pinned.is_null() && !pinned.is_boolean()) throw UsageError("\"pinned\" must be true or false.");
  memory.pinned = pinned == true;
  if (!member(line, "summarized_in").is_null()) read.summarized_in = read_name(line, "summarized_in");
  return read;
}

std::size_t line_number_at(std::string_view text, std::size_t offset) {
  return std::ranges::count(text.substr(0, offset), '\n') + 1;
}

void check_bytes(std::string_view bytes, const std::string& file) {
  if (bytes.size() > kMostFileBytes)
    throw UsageError(fmt::format("{} is over the limit of 256 MiB. Split it into several files.", file));
  if (const auto at = std::min(find_invalid_utf8(bytes), bytes.find('\0')); at != std::string_view::npos) {
    throw UsageError(
        fmt::format("{}:{}: this is not UTF-8 text (Shift_JIS or UTF-16, perhaps). Save it as UTF-8.", file,
                    line_number_at(bytes, at)));
  }
}

// One with a blank text is passed over.
void add_line(std::vector<FileLine>& lines, const ParsedJson& item, const cctz::time_zone& zone) {
  if (!item.passed_limit.empty()) throw UsageError(fmt::format("This {}. Flatten it.", item.passed_limit));
  if (!item.value) throw UsageError("This is not JSON. Each line must be one whole object.");
  FileLine line = read_line(*item.value, zone);
  if (trim(fold_width(line.memory.text)).empty()) return;
  check_text(line.memory.text);
  lines.push_back(std::move(line));
}

}  // namespace

std::vector<FileLine> parse_memory_file(std::string_view bytes, const std::string& file,
                                        const std::string& zone) {
  check_bytes(bytes, file);
  cctz::time_zone loaded;
  if (zone.empty() || !cctz::load_time_zone(zone, &loaded)) loaded = cctz::local_time_zone();
  // JSON has no CR inside a value, so each is a line's end.
  const std::string text = replace_all(as_plain_lines(bytes), "\r", "\n");
  ParsedJson parsed = parse_json_within_limits(text);
  if (!parsed.passed_limit.empty())
    throw UsageError(
        fmt::format("The JSON in {} {}. Flatten it. Nothing was imported.", file, parsed.passed_limit));
  std::optional<Json>& whole = parsed.value;

  std::vector<FileLine> lines;
  std::size_t number = 0;
  const auto take = [&](const ParsedJson& item) {
    try {
      add_line(lines, item, loaded);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}{}{}: {} Nothing was imported.", file, whole ? ", item " : ":", number,
                                   error.what()));
    }
  };
  if (whole) {
    if (!whole->is_array()) *whole = Json::array({std::move(*whole)});
    for (Json& item : *whole) {
      ++number;
      take({std::optional<Json>(std::in_place, std::move(item))});
    }
    return lines;
  }
  if (trim(text).starts_with('[')) {
    throw UsageError(fmt::format(
        "{} is no whole JSON list. Look for a stray comma or quote, or a missing end. Nothing was imported.",
        file));
  }
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty()) take(parse_json_within_limits(line));
  }
  return lines;
}

// Page by page, so that a slow reader holds neither the file nor much memory.
void export_memories(Store& store, const std::string& zone,
                     const std::function<void(std::string_view)>& write) {
  Memory last{.time = std::numeric_limits<std::int64_t>::min()};
  while (true) {
    std::vector<Memory> page =
        store.select("WHERE time = ? AND row > ? ORDER BY row LIMIT 200", last.time, last.row);
    if (page.empty()) page = store.select("WHERE time > ? ORDER BY time, row LIMIT 200", last.time);
    if (page.empty()) return;
    std::string lines;
    for (const Memory& memory : page) {
      Json line = as_json(memory, zone);
      Rows summary = store.database().query(
          "SELECT (SELECT id FROM memories WHERE row = turn.summary) FROM memories AS turn "
          "WHERE row = ? AND summary != 0",
          memory.row);
      if (summary.next()) line["summarized_in"] = summary.text(0);
      lines.append(dump(line)).push_back('\n');
    }
    write(lines);
    last = page.back();
  }
}

}  // namespace automata::memory
