#include <algorithm>

#include "automata/memory.hpp"
#include "base/text.hpp"
#include "front/web/router.hpp"

namespace automata::web {
namespace {

void get_memories(Call& call, MemoryStore& store, const Settings& settings) {
  constexpr std::size_t kMaxMatches = 2000;
  const std::size_t limit = call.number_in_query("limit", 50, 1000);
  const std::size_t offset = call.number_in_query("offset", 0, 10'000'000);
  MemoryQuery query{call.query("q"), parse_memory_kind(call.query("kind")), limit + 1, offset};
  if (!trim(query.text).empty())
    query.limit = std::min(query.limit, kMaxMatches - std::min(offset, kMaxMatches));
  const std::vector<Memory> found = store.search(query);
  Json memories = Json::array();
  for (const Memory& memory : found) {
    if (memories.size() < limit) memories.push_back(to_json(memory, settings));
  }
  call.answer({{"memories", std::move(memories)}, {"more", found.size() > limit}});
}

void post_memory(Call& call, MemoryStore& store, const Settings& settings) {
  const std::string text = call.text("text");
  call.answer(to_json(store.add(text, call.optional_flag("pinned").value_or(false)), settings));
}

void patch_memory(Call& call, MemoryStore& store, const Settings& settings) {
  const MemoryChange change{call.optional_text("text"), call.optional_flag("pinned")};
  if (!change.text && !change.pinned)
    throw UsageError("There is nothing to change. Give `text` or `pinned`.");
  call.answer(to_json(store.change(call.part("id"), change), settings));
}

void delete_memory(Call& call, MemoryStore& store, const Settings& /*settings*/) {
  const ForgetReport report = store.forget({call.part("id")});
  call.answer({{"repeats", report.repeats}, {"similar", report.similar}});
}

void download_memories(Call& call, MemoryStore& store, const Settings& /*settings*/) {
  std::string lines;
  store.export_lines([&](std::string_view more) { lines += more; });
  call.download("memories.jsonl", "application/x-ndjson", lines);
}

}  // namespace

void add_memory_routes(Routes& routes, const SettingsOf& settings_of) {
  const auto add = [&](const char* method, const char* pattern, auto* handle) {
    routes.add(method, pattern, [settings_of, handle](Call& call) {
      const Settings settings = settings_of(call);
      if (!settings.memory.enabled)
        throw HttpError(409, "Memory is off. Set enabled = true under [memory] in agent.toml.");
      // A server started for one request would stop again at once.
      MemoryStore store(settings, {.may_start = false});
      handle(call, store, settings);
    });
  };
  add("GET", "/api/memories", get_memories);
  add("POST", "/api/memories", post_memory);
  add("GET", "/api/memories/export", download_memories);
  add("PATCH", "/api/memories/{id}", patch_memory);
  add("DELETE", "/api/memories/{id}", delete_memory);
}

}  // namespace automata::web
