#include "memory/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "memory/schema.hpp"
#include "os/files.hpp"

namespace automata::memory {
namespace {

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
  // So that no number that we give out is one that a later line brings.
  void reserve_numbers(const std::vector<FileLine>& lines) {
    std::int64_t highest = 0;
    for (const FileLine& line : lines) {
      const std::string& id = line.memory.id;
      if (id.size() <= 9) highest = std::max(highest, whole_number(id).value_or(0));
    }
    store_.database().execute("UPDATE state SET last_id = max(last_id, ?)", highest);
  }

  void add(FileLine& line) {
    Memory& memory = line.memory;
    const std::string given_id = memory.id;
    const bool is_taken = !given_id.empty() && store_.has_id(given_id);
    std::int64_t row = given_id.empty() || is_taken ? known_row(line) : 0;
    if (row != 0) {
      ++report_.known;
    } else {
      if (is_taken) memory.id.clear();
      if (!line.is_dated) memory.time = now_;
      const bool loses_pin = memory.pinned && !store_.has_room_to_pin(memory.text.size());
      if (loses_pin) memory.pinned = false;
      row = store_.insert(memory).row;
      if (line.summarized_in && memory.kind == Kind::turn) summarized_.emplace_back(row, *line.summarized_in);
      ++report_.added;
      report_.renamed += is_taken ? 1 : 0;
      report_.unpinned += loses_pin ? 1 : 0;
    }
    if (memory.kind == Kind::summary && !given_id.empty()) summaries_[given_id] = row;
  }

  // Only what was there before counts, since a conversation may well have the same words twice.
  std::int64_t known_row(const FileLine& line) {
    const Memory& memory = line.memory;
    return number_from(
        store_.database(),
        "SELECT row FROM memories INDEXED BY memories_by_digest WHERE digest = ? AND row <= ? AND "
        "speaker = ? AND conversation = ? AND (NOT ? OR time = ?) AND text = ?",
        digest_of(memory.text), last_old_row_, memory.speaker, memory.conversation,
        std::int64_t{line.is_dated}, memory.time, memory.text);
  }

  Store& store_;
  std::int64_t last_old_row_;
  std::int64_t now_ = memory_time_now();
  ImportReport report_;
  std::vector<std::pair<std::int64_t, std::string>> summarized_;
  std::map<std::string, std::int64_t> summaries_;
};

}  // namespace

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
      read_up_to(open_for_reading(file).get(), kMostFileBytes + 1), file, settings.timezone);
  if (lines.empty()) return;
  store.database().transaction([&] {
    if (is_done()) return;
    Importer(store).run(lines, {});
    store.database().execute("UPDATE state SET has_old_list = 1");
  });
}

}  // namespace automata::memory
