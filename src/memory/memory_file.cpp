#include "memory/memory_file.hpp"
#include <cctz/time_zone.h>
#include <fmt/format.h>
#include <algorithm>
#include <limits>
#include <map>
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/files.hpp"
#include "memory/memory_store.hpp"
#include "os/files.hpp"

namespace automata::memory {
namespace {

std::int64_t read_time(const Json& value, const cctz::time_zone& zone) {
  // Wider than the system clock's, whose nanoseconds would overflow on a typo in the year.
  using Time = std::chrono::time_point<std::chrono::system_clock, std::chrono::seconds>;
  constexpr std::int64_t kMaxSeconds = 7'000'000'000;
  const std::string text = value.is_string() ? fold_width(value.get<std::string>()) : "";
  for (const char* format : {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%dT%H:%M%Ez",
                             "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%E*S %Ez", "%Y-%m-%d %H:%M:%E*S",
                             "%Y-%m-%d %H:%M %Ez", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    Time rough;
    if (!cctz::parse(format, replace_all(text, "/", "-"), zone, &rough)) continue;
    if (std::abs(rough.time_since_epoch().count()) > kMaxSeconds) break;
    std::chrono::system_clock::time_point time;
    cctz::parse(format, replace_all(text, "/", "-"), zone, &time);
    return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
  }
  throw UsageError(fmt::format(R"("time" is {}. Write it in ISO 8601, such as "2027-01-05T09:00:00+09:00".)",
                               utf8_head(dump(value), 80)));
}

std::string read_short_text(const Json& line, std::string_view key) {
  constexpr std::size_t kMaxBytes = 256;
  const Json& value = member(line, key);
  std::string name = value.is_number_integer() ? dump(value) : text_at(line, key);
  if (!value.is_null() && !value.is_string() && !value.is_number_integer())
    throw UsageError(fmt::format("\"{}\" must be text or a whole number.", key));
  if (name.size() > kMaxBytes) throw UsageError(fmt::format("\"{}\" is over 256 bytes. Shorten it.", key));
  return name;
}

FileLine read_line(const Json& line, const cctz::time_zone& zone) {
  if (!line.is_string() && !member(line, "text").is_string())
    throw UsageError(R"(There is no "text". A line is like {"text": "The cat is called Mochi."})");
  FileLine read{{.id = read_short_text(line, "id"),
                 .text = line.is_string() ? line.get<std::string>() : text_at(line, "text"),
                 .speaker = read_short_text(line, "speaker"),
                 .conversation = read_short_text(line, "conversation")}};
  Record& memory = read.memory;
  const Json& time = member(line, "time");
  read.is_dated = time.is_string() ? !text_at(line, "time").empty() : !time.is_null();
  if (read.is_dated) memory.time = read_time(time, zone);
  const bool is_spoken = !memory.speaker.empty() || !memory.conversation.empty();
  memory.kind =
      parse_memory_kind(read_short_text(line, "kind")).value_or(is_spoken ? Kind::turn : Kind::fact);
  const std::string source = read_short_text(line, "source");
  if (!source.empty() && !parse_source(source))
    throw UsageError("The source must be person, documents or web.");
  memory.source = parse_source(source).value_or(Taint::none);
  const Json& pinned = member(line, "pinned");
  if (!pinned.is_null() && !pinned.is_boolean()) throw UsageError("\"pinned\" must be true or false.");
  memory.pinned = pinned == true;
  if (!member(line, "summarized_in").is_null()) read.summarized_in = read_short_text(line, "summarized_in");
  return read;
}

// Skips an item whose text is blank.
void add_line(std::vector<FileLine>& lines, const ParsedJson& item, const cctz::time_zone& zone) {
  if (!item.passed_limit.empty()) throw UsageError(fmt::format("This {}. Flatten it.", item.passed_limit));
  if (!item.value) throw UsageError("This is not JSON. Each line must be one whole object.");
  FileLine line = read_line(*item.value, zone);
  if (trim(fold_width(line.memory.text)).empty()) return;
  check_text(line.memory.text);
  lines.push_back(std::move(line));
}

// Within a transaction.
class Importer {
 public:
  explicit Importer(Store& store)
      : store_(store), last_old_row_(number_from(store.database(), "SELECT max(row) FROM memories")) {}

  ImportReport run(std::vector<FileLine>& lines, const std::stop_token& stop) {
    reserve_numbers(lines);
    for (FileLine& line : lines) {
      if (stop.stop_requested()) throw Cancelled();
      add(line);
    }
    for (const auto& [turn, summary] : summarized_) {
      const auto found = summaries_.find(summary);
      store_.database().execute("UPDATE memories SET summary = ? WHERE row = ?",
                                found == summaries_.end() ? std::int64_t{-1} : found->second, turn);
    }
    return report_;
  }

 private:
  // So that no id that we assign collides with a later line's.
  void reserve_numbers(const std::vector<FileLine>& lines) {
    std::int64_t highest = 0;
    for (const FileLine& line : lines) {
      const std::string& id = line.memory.id;
      if (id.size() <= 9) highest = std::max(highest, whole_number(id).value_or(0));
    }
    store_.database().execute("UPDATE state SET last_id = max(last_id, ?)", highest);
  }

  void add(FileLine& line) {
    Record& memory = line.memory;
    const std::string given_id = memory.id;
    const bool is_taken = !given_id.empty() && store_.has_id(given_id);
    std::int64_t row = given_id.empty() || is_taken ? known_row(line) : 0;
    if (row != 0) {
      ++report_.known;
    } else {
      if (is_taken) memory.id.clear();
      if (!line.is_dated) memory.time = now_;
      const bool loses_pin = memory.pinned && !store_.can_pin(memory.text.size());
      if (loses_pin) memory.pinned = false;
      row = store_.insert(memory).row;
      if (line.summarized_in && memory.kind == Kind::turn) summarized_.emplace_back(row, *line.summarized_in);
      ++report_.added;
      report_.renamed += is_taken ? 1 : 0;
      report_.unpinned += loses_pin ? 1 : 0;
    }
    if (memory.kind == Kind::summary && !given_id.empty()) summaries_[given_id] = row;
  }

  // Only what was there before counts, since a conversation may repeat itself.
  std::int64_t known_row(const FileLine& line) {
    const Record& memory = line.memory;
    return number_from(
        store_.database(),
        "SELECT row FROM memories INDEXED BY memories_by_digest WHERE digest = ? AND row <= ? AND "
        "speaker = ? AND conversation = ? AND (NOT ? OR time = ?) AND text = ?",
        digest_of(memory.text), last_old_row_, memory.speaker, memory.conversation,
        std::int64_t{line.is_dated}, memory.time, memory.text);
  }

  Store& store_;
  std::int64_t last_old_row_;
  std::int64_t now_ = memory_time();
  ImportReport report_;
  std::vector<std::pair<std::int64_t, std::string>> summarized_;
  std::map<std::string, std::int64_t> summaries_;
};

}  // namespace

std::vector<FileLine> parse_memory_file(std::string_view bytes, const std::string& file,
                                        const std::string& zone) {
  if (bytes.size() > kMaxImportBytes)
    throw UsageError(fmt::format("{} is over the limit of 256 MiB. Split it into several files.", file));
  const std::string text = text_of_file(std::string(bytes), file);
  cctz::time_zone loaded;
  if (zone.empty() || !cctz::load_time_zone(zone, &loaded)) loaded = cctz::local_time_zone();
  ParsedJson parsed = parse_json_within_limits(text);
  if (!parsed.passed_limit.empty())
    throw UsageError(
        fmt::format("The JSON in {} {}. Flatten it. Nothing was imported.", file, parsed.passed_limit));
  std::optional<Json>& whole = parsed.value;

  std::vector<FileLine> lines;
  std::size_t number = 0;
  const auto add = [&](const ParsedJson& item) {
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
      add({std::optional<Json>(std::in_place, std::move(item))});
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
    if (!trim(line).empty()) add(parse_json_within_limits(line));
  }
  return lines;
}

// Page by page, so that a slow reader holds neither the file nor much memory.
void export_memories(Store& store, const Settings& settings,
                     const std::function<void(std::string_view)>& write) {
  Record last{.time = std::numeric_limits<std::int64_t>::min()};
  while (true) {
    std::vector<Record> page =
        store.select("WHERE time = ? AND row > ? ORDER BY row LIMIT 200", last.time, last.row);
    if (page.empty()) page = store.select("WHERE time > ? ORDER BY time, row LIMIT 200", last.time);
    if (page.empty()) return;
    std::string lines;
    for (const Record& memory : page) {
      Json line = to_json(to_memory(memory), settings);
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

ImportReport import_memories(Store& store, std::vector<FileLine> lines, const std::stop_token& stop) {
  ImportReport report;
  store.database().transaction([&] { report = Importer(store).run(lines, stop); });
  return report;
}

void import_old_list(Store& store, const Settings& settings) {
  const fs::path& file = settings.memory.path;
  const auto is_done = [&] { return number_from(store.database(), "SELECT has_old_list FROM state") != 0; };
  std::error_code ignored;
  if (ascii_lower(file.extension().string()) != ".json" || !fs::is_regular_file(file, ignored) || is_done())
    return;
  std::vector<FileLine> lines = parse_memory_file(
      read_up_to(open_for_reading(file).get(), kMaxImportBytes + 1), file, settings.timezone);
  if (lines.empty()) return;
  store.database().transaction([&] {
    if (is_done()) return;
    Importer(store).run(lines, {});
    store.database().execute("UPDATE state SET has_old_list = 1");
  });
}

}  // namespace automata::memory
