#include "memory_actions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "front/terminal/front_end.hpp"
#include "front/terminal/output/output.hpp"
#include "memory/forget/forget.hpp"
#include "memory/import.hpp"
#include "memory/summarize.hpp"
#include "os/files.hpp"
#include "os/tty.hpp"

namespace automata {
namespace {

void say_aside(const std::string& text) { terminal::write_aside({terminal::Line(text)}); }

void report_memory_event(const Event& happened) {
  const auto* notice = std::get_if<event::Notice>(&happened);
  if (notice != nullptr && notice->level == event::Notice::Level::warning)
    terminal::print_warning(notice->text);
  if (notice != nullptr && notice->level == event::Notice::Level::info) say_aside(notice->text);
  const auto* preparing = std::get_if<event::Preparing>(&happened);
  if (preparing != nullptr && preparing->bytes_done == 0)
    say_aside(fmt::format("Getting {} ready.", preparing->model));
}

std::string memory_heading(const memory::Memory& one, const std::string& zone) {
  return fmt::format(
      "{}  {}  {}{}{}", one.id, memory::time_text("%Y-%m-%d %H:%M", one.time, zone),
      one.speaker.empty() ? kind_name(one.kind) : one.speaker, one.pinned ? ", pinned" : "",
      one.source == Taint::none ? "" : fmt::format(", from {}", memory::source_name(one.source)));
}

std::string memory_count(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "memory" : "memories");
}

std::string read_memory_file(const std::string& name) {
  if (name == "-") return read_up_to(kStdin, memory::kMostFileBytes + 1);
  std::error_code ignored;
  if (!fs::exists(name, ignored) || fs::is_directory(name, ignored))
    throw UsageError(fmt::format("There is no file {}. Check the path.", name));
  return read_up_to(open_for_reading(name).get(), memory::kMostFileBytes + 1);
}

}  // namespace

MemoryActions::MemoryActions(const Settings& settings, const MemoryArguments& arguments,
                             const std::stop_token& stop)
    : settings_(settings),
      arguments_(arguments),
      stop_(stop),
      memory_(settings, {report_memory_event, terminal::startup_approver(settings.language), Seconds(10)}) {}

void MemoryActions::print(const std::vector<memory::Memory>& memories, const std::string& query) const {
  constexpr std::size_t kShownBytes = 240;
  if (arguments_.json) {
    Json all = Json::array();
    for (const memory::Memory& one : memories) all.push_back(as_json(one, settings_.timezone));
    terminal::print_json(dump(all) + "\n");
    return;
  }
  if (memories.empty()) say_aside("No memories.");
  const std::vector<memory::QueryTerm> terms = memory::query_terms(query);
  for (const memory::Memory& one : memories) {
    terminal::print_line(fmt::format("{}: {}", memory_heading(one, settings_.timezone),
                                     replace_all(excerpt(one.text, terms, kShownBytes), "\n", " ")));
  }
}

void MemoryActions::after_adding(Seconds for_vectors) {
  if (!settings_.memory.enabled)
    terminal::print_warning(
        "Memory is off, so nothing is recalled. Set enabled = true under [memory] in agent.toml.");
  memory_.meanings.catch_up(for_vectors, stop_);
}

void MemoryActions::add() {
  terminal::print_line(memory_.store.add_fact(arguments_.text, Taint::none, arguments_.pin).id);
  after_adding(Seconds(2));
}

void MemoryActions::search() {
  const std::string& query = arguments_.text;
  if (trim(query).empty()) throw UsageError("The query is empty. Give some words, or use `memory list`.");
  const std::optional<memory::Kind> kind = memory::kind_asked_for(arguments_.kind);
  // The query comes first, since that is where a change of model shows.
  const memory::Vector meaning = memory_.meanings.vector_of_query(query, stop_);
  memory_.meanings.catch_up(Seconds(2), stop_);
  const Stopwatch searching;
  const std::size_t limit = arguments_.limit > 0 ? arguments_.limit : 10;
  const std::vector<memory::Memory> found = memory::search(memory_.store, {query, kind, limit}, meaning);
  if (settings_.debug)
    say_aside(fmt::format("The search took {:.1f} ms.", searching.elapsed().count() * 1000));
  print(found, query);
}

void MemoryActions::list() {
  const int limit = arguments_.limit > 0 ? arguments_.limit : 100;
  std::vector<memory::Memory> found = memory_.store.list(memory::kind_asked_for(arguments_.kind), limit + 1);
  const bool has_more = std::ssize(found) > limit;
  if (has_more) found.pop_back();
  print(found, "");
  if (has_more) say_aside("There are more. Raise --limit, or use `memory export`.");
}

void MemoryActions::show() {
  const auto print_text = [](const std::string& whole) {
    for (const std::string_view line : split(whole, '\n')) terminal::print_line("  " + std::string(line));
  };
  const memory::Memory one = memory_.store.get(arguments_.id);
  terminal::print_line(memory_heading(one, settings_.timezone));
  print_text(one.text);
  for (const memory::EarlierVersion& version : memory_.store.earlier_versions(one)) {
    terminal::print_line(memory::time_text("Until %Y-%m-%d %H:%M", version.replaced, settings_.timezone));
    print_text(version.text);
  }
}

void MemoryActions::edit() {
  print({memory_.store.change(arguments_.id, {.text = arguments_.text})}, "");
  memory_.meanings.catch_up(Seconds(2), stop_);
}

void MemoryActions::pin() { print({memory_.store.change(arguments_.id, {.pinned = true})}, ""); }

void MemoryActions::unpin() { print({memory_.store.change(arguments_.id, {.pinned = false})}, ""); }

void MemoryActions::forget() {
  const memory::Forgotten done = memory::forget(memory_.store, arguments_.ids);
  terminal::print_line(fmt::format("Erased {}.", fmt::join(arguments_.ids, ", ")));
  if (done.repeats > 0)
    terminal::print_line(fmt::format("Took it out of {} that repeated it.", memory_count(done.repeats)));
  if (done.similar.empty()) return;
  say_aside("These facts say much the same, and stay until you forget them too:");
  std::vector<memory::Memory> similar;
  similar.reserve(done.similar.size());
  for (const std::string& id : done.similar) similar.push_back(memory_.store.get(id));
  print(similar, "");
}

void MemoryActions::import_file() {
  const std::string& name = arguments_.file;
  const memory::ImportReport report = import_memories(
      memory_.store,
      memory::parse_memory_file(read_memory_file(name), name == "-" ? "stdin" : name, settings_.timezone),
      stop_);
  terminal::print_line(fmt::format("Imported {}.", memory_count(report.added)));
  if (report.known > 0)
    terminal::print_line(fmt::format("Passed over {} that the store had.", memory_count(report.known)));
  if (report.renamed > 0)
    terminal::print_warning(
        fmt::format("{} got a new id, as the file's was taken.", memory_count(report.renamed)));
  if (report.unpinned > 0)
    terminal::print_warning(
        fmt::format("{} lost the pin, as the profile is full.", memory_count(report.unpinned)));
  after_adding(Seconds(2));
  if (!memory_.meanings.step(stop_)) return;
  say_aside("Making their vectors. It is safe to interrupt this: the rest is made later.");
  memory_.meanings.catch_up(Seconds::max(), stop_);
}

void MemoryActions::export_all() {
  export_memories(memory_.store, settings_.timezone, [&](std::string_view lines) {
    if (stop_.stop_requested()) throw Cancelled();
    terminal::print_json(lines);
  });
}

void MemoryActions::summarize() {
  Settings switched_on = settings_;
  switched_on.memory.enabled = true;
  const int batches = summarize_into_memory(switched_on, report_memory_event, stop_);
  terminal::print_line(batches == 0
                           ? "There is nothing new to summarise."
                           : fmt::format("Wrote {} {}.", batches, batches == 1 ? "summary" : "summaries"));
}

}  // namespace automata
