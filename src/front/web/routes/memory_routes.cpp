#include <algorithm>

#include "front/web/router.hpp"
#include "memory/forget/forget.hpp"
#include "memory/memory_file.hpp"
#include "memory/open_memory.hpp"

namespace automata::web {
namespace {

/// One call, with the memory of its profile.
class MemoryRoute {
 public:
  MemoryRoute(Call& call, Settings settings)
      : call_(call), settings_(std::move(settings)), memory_(settings_, {.may_start = false}) {}

  void list() {
    constexpr int kMostOffset = 10'000'000;
    const int limit = call_.number_in_query("limit", 50, 1000);
    const int offset = call_.number_in_query("offset", 0, kMostOffset);
    const std::optional<memory::Kind> kind = memory::kind_asked_for(call_.query("kind"));
    const std::string query = call_.query("q");
    std::vector<memory::Memory> found;
    if (query.find_first_not_of(' ') == std::string::npos) {
      found = memory_.store.list(kind, limit + 1, offset);
    } else {
      constexpr int kMostFound = 2000;
      memory_.meanings.catch_up(Seconds(0.2), {});
      found =
          memory_.find({query, kind, static_cast<std::size_t>(std::min(offset + limit + 1, kMostFound))}, {});
      found.erase(found.begin(), found.begin() + std::min<std::ptrdiff_t>(offset, std::ssize(found)));
    }
    Json memories = Json::array();
    for (const memory::Memory& one : found) {
      if (std::ssize(memories) < limit) memories.push_back(as_json(one, settings_.timezone));
    }
    call_.answer({{"memories", std::move(memories)}, {"more", std::ssize(found) > limit}});
  }

  void add() {
    const std::string text = call_.text("text");
    answer(memory_.store.add_fact(text, Taint::none, call_.optional_flag("pinned").value_or(false)));
  }

  void change() {
    const memory::Change change{call_.optional_text("text"), call_.optional_flag("pinned")};
    if (!change.text && !change.pinned)
      throw UsageError("There is nothing to change. Give `text` or `pinned`.");
    answer(memory_.store.change(call_.part("id"), change));
  }

  void forget() {
    const memory::Forgotten done = memory::forget(memory_.store, {call_.part("id")});
    call_.answer({{"repeats", done.repeats}, {"similar", done.similar}});
  }

  void download() {
    std::string lines;
    export_memories(memory_.store, settings_.timezone, [&](std::string_view more) { lines += more; });
    call_.download("memories.jsonl", "application/x-ndjson", lines);
  }

 private:
  void answer(const memory::Memory& one) { call_.answer(as_json(one, settings_.timezone)); }

  Call& call_;
  Settings settings_;
  memory::OpenMemory memory_;
};

}  // namespace

void add_memory_routes(Routes& routes, const SettingsOf& settings_of) {
  const auto add = [&](const char* method, const char* pattern, void (MemoryRoute::*serve)()) {
    routes.add(method, pattern, [settings_of, serve](Call& call) {
      Settings settings = settings_of(call);
      if (!settings.memory.enabled)
        throw HttpError(409, "Memory is off. Set enabled = true under [memory] in agent.toml.");
      try {
        (MemoryRoute(call, std::move(settings)).*serve)();
      } catch (const memory::NoSuchMemory& error) {
        throw HttpError(404, error.what());
      }
    });
  };
  add("GET", "/api/memories", &MemoryRoute::list);
  add("POST", "/api/memories", &MemoryRoute::add);
  add("GET", "/api/memories/export", &MemoryRoute::download);
  add("PATCH", "/api/memories/{id}", &MemoryRoute::change);
  add("DELETE", "/api/memories/{id}", &MemoryRoute::forget);
}

}  // namespace automata::web
