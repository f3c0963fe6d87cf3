#include <algorithm>
#include <set>

#include "api/replay.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "front/web/routes/markdown_export.hpp"
#include "front/web/routes/site_routes.hpp"
#include "store/store.hpp"

namespace automata::web {
namespace {

// Those of which no message has reached the model, so that the store knows nothing of them.
std::vector<ConversationInfo> unsent_conversations(const Profiles& profiles, std::string_view wanted) {
  std::vector<ConversationInfo> found = UnsentPosts::conversations(profiles.first().workdir);
  std::erase_if(found, [&](const ConversationInfo& info) {
    return !contains(ascii_lower(fold_width(info.title)), ascii_lower(fold_width(wanted))) ||
           find_conversation(info.id);
  });
  return found;
}

void list_or_search(const Profiles& profiles, Rooms& rooms, Call& call) {
  const int limit = call.number_in_query("limit", 100, 10000);
  const std::string wanted = call.query("q");
  std::vector<ConversationInfo> found = unsent_conversations(profiles, trim(wanted));
  std::set<std::string> unstored;
  for (const ConversationInfo& info : found) unstored.insert(info.id);
  for (const Settings& place : profiles.places()) {
    std::ranges::move(
        trim(wanted).empty() ? list_conversations(place, limit) : search_conversations(place, wanted, limit),
        std::back_inserter(found));
  }
  std::ranges::stable_sort(found, std::greater(), &ConversationInfo::updated);
  found.resize(std::min<std::size_t>(found.size(), limit));
  std::set<std::string> busy;
  for (const auto& room : rooms.busy_ones()) busy.insert(room->id());
  Json list = Json::array();
  for (const ConversationInfo& info : found) {
    list.push_back(conversation_json(info, busy.contains(info.id)));
    if (unstored.contains(info.id)) list.back()["unsent"] = true;
  }
  call.answer({{"conversations", std::move(list)}});
}

void create_conversation(const Profiles& profiles, Rooms& rooms, Call& call) {
  const Settings& first = profiles.first();
  const std::string profile = call.optional_text("profile").value_or(first.profile);
  if (!profile.empty() && std::ranges::count(first.profiles, profile) == 0)
    throw UsageError(
        "There is no such profile. One that is new in agent.toml needs a restart of this server.");
  call.answer({{"id", rooms.create(profile)->id()}});
}

void export_conversation(const Profiles& profiles, Call& call) {
  const ConversationInfo info = stored_conversation(call);
  const std::string format = call.query("format");
  if (format.empty() || format == "markdown")
    return call.download(info.title + ".md", "text/markdown; charset=utf-8",
                         conversation_as_markdown(info, profiles.first()));
  if (format != "json") throw UsageError("`format` must be markdown or json.");
  Json events = Json::array();
  replay_conversation(info.id, [&](const Event& happened) { events.push_back(to_json(happened)); });
  call.download(info.title + ".json", "application/json",
                dump({{"conversation", conversation_json(info, false)}, {"events", std::move(events)}}));
}

void send_earlier_events(Call& call) {
  const std::string id = stored_conversation(call).id;
  const std::optional<std::int64_t> before = whole_number(call.query("before"));
  if (!before)
    throw UsageError("`before` must be the `earlier` of a snapshot, or of an answer of this route.");
  const EntryRange range{.last = call.number_in_query("last", 50, 1'000'000), .before = *before};
  Database store = open_store();
  Json events = Json::array();
  const std::int64_t earlier = replay_conversation(
      store, id, range, [&](const Event& happened) { events.push_back(to_json(happened)); });
  call.answer({{"events", std::move(events)}, {"earlier", earlier_json(earlier)}});
}

}  // namespace

ConversationInfo stored_conversation(const Call& call) {
  std::optional<ConversationInfo> info = find_conversation(call.part("id"));
  if (!info) throw HttpError(404, "There is no such conversation, or it has had no turn yet.");
  return std::move(*info);
}

void add_conversation_routes(Routes& routes, const Profiles& profiles, Rooms& rooms) {
  routes.add("GET", "/api/conversations", [&](Call& call) { list_or_search(profiles, rooms, call); });
  routes.add("POST", "/api/conversations", [&](Call& call) { create_conversation(profiles, rooms, call); });
  routes.add("GET", "/api/conversations/{id}/export",
             [&](Call& call) { export_conversation(profiles, call); });
  routes.add("GET", "/api/conversations/{id}/events", send_earlier_events);
  routes.add("DELETE", "/api/conversations/{id}", [&](Call& call) { rooms.erase(call.part("id")); });
  routes.add("PATCH", "/api/conversations/{id}", [&](Call& call) {
    rename_conversation(stored_conversation(call).id, call.text("title"));
    rooms.tell_list_changed();
  });
}

}  // namespace automata::web
