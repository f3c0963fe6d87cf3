#include "automata/memory.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/files.hpp"
#include "memory/forget/forget.hpp"
#include "memory/memory_file.hpp"
#include "memory/search/search.hpp"

namespace automata {

struct MemoryStore::State {
  Settings settings;
  MemoryOptions options;
  memory::OpenMemory opened{settings, options};
  memory::Store& store = opened.store;
};

MemoryStore::MemoryStore(Settings settings, MemoryOptions options)
    : state_(new State{std::move(settings), std::move(options)}) {}
MemoryStore::MemoryStore(MemoryStore&&) noexcept = default;
MemoryStore& MemoryStore::operator=(MemoryStore&&) noexcept = default;
MemoryStore::~MemoryStore() = default;

Memory MemoryStore::add(std::string_view text, bool pinned) {
  return to_memory(state_->store.add_fact(text, Taint::none, pinned));
}

Memory MemoryStore::get(std::string_view id) { return to_memory(state_->store.get(id)); }

Memory MemoryStore::change(std::string_view id, const MemoryChange& change) {
  return to_memory(state_->store.change(id, {change.text, change.pinned}));
}

std::vector<MemoryVersion> MemoryStore::earlier_versions(std::string_view id) {
  return state_->store.earlier_versions(state_->store.get(id));
}

std::vector<Memory> MemoryStore::search(const MemoryQuery& query, const std::stop_token& stop) {
  constexpr std::size_t kMaxCount = 1'000'000'000;  // So that sums fit, and SQLite sees no negative limit.
  MemoryQuery bounded = query;
  bounded.limit = std::min(query.limit, kMaxCount);
  bounded.offset = std::min(query.offset, kMaxCount);
  std::vector<memory::Record> records;
  if (trim(query.text).empty()) {
    records = state_->store.list(query.kind, bounded.limit, bounded.offset);
  } else {
    // The query comes first, since it reveals a change of model.
    const memory::Vector vector = state_->opened.semantic_search.embed_query(query.text, stop);
    embed_pending(state_->options.catch_up, stop);
    const Stopwatch searching;
    records = memory::search(state_->store, bounded, vector);
    if (const Listener& on_event = state_->options.on_event; on_event && state_->settings.debug)
      on_event(event::Notice{
          .text = fmt::format("The search took {:.1f} ms.", searching.elapsed().count() * 1000)});
  }
  std::vector<Memory> found;
  std::ranges::transform(records, std::back_inserter(found), memory::to_memory);
  return found;
}

ForgetReport MemoryStore::forget(const std::vector<std::string>& ids) {
  memory::Forgotten done = memory::forget(state_->store, ids);
  return {done.repeats, std::move(done.similar)};
}

ImportReport MemoryStore::import_lines(std::string_view lines, const std::string& file_name,
                                       const std::stop_token& stop) {
  return import_memories(state_->store,
                         memory::parse_memory_file(lines, file_name, state_->settings.timezone), stop);
}

void MemoryStore::export_lines(const std::function<void(std::string_view)>& write) {
  export_memories(state_->store, state_->settings, write);
}

bool MemoryStore::embed_pending(Seconds limit, const std::stop_token& stop) {
  return state_->opened.semantic_search.catch_up(limit, stop);
}

bool has_memories(const Settings& settings) {
  return std::filesystem::exists(memory_store_path(settings.memory)) &&
         !memory::Store(settings).list(std::nullopt, 1).empty();
}

std::string_view name_of(Memory::Kind kind) {
  return kind == Memory::Kind::fact ? "fact" : kind == Memory::Kind::summary ? "summary" : "turn";
}

std::string_view name_of(Taint source) {
  return source == Taint::none ? "person" : source == Taint::documents ? "documents" : "web";
}

std::optional<Memory::Kind> parse_memory_kind(std::string_view name) {
  for (const Memory::Kind kind : {Memory::Kind::fact, Memory::Kind::summary, Memory::Kind::turn}) {
    if (name_of(kind) == name) return kind;
  }
  if (name.empty()) return std::nullopt;
  throw UsageError("The kind must be fact, turn or summary.");
}

Json to_json(const Memory& memory, const Settings& settings) {
  return {{"id", memory.id},
          {"text", memory.text},
          {"time", format_time("%Y-%m-%dT%H:%M:%E*S%Ez", memory.time, settings.timezone)},
          {"kind", name_of(memory.kind)},
          {"speaker", memory.speaker},
          {"conversation", memory.conversation},
          {"pinned", memory.pinned},
          {"source", name_of(memory.source)}};
}

std::string excerpt(const Memory& memory, std::string_view query, std::size_t bytes) {
  return memory::excerpt(memory.text, memory::query_terms(query), bytes);
}

}  // namespace automata
