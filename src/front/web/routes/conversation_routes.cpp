#include "base/json.hpp"
#include "base/text.hpp"
#include "front/web/routes/site_routes.hpp"

namespace automata::web {
namespace {

void list_or_search(Host& host, Call& call) {
  Json list = Json::array();
  for (const ListedConversation& found :
       host.list(call.query("q"), call.number_in_query("limit", 100, 10000))) {
    list.push_back(conversation_json(found.info, found.busy));
    if (found.unsent) list.back()["unsent"] = true;
  }
  call.answer({{"conversations", std::move(list)}});
}

void export_conversation(const Settings& settings, Call& call) {
  const ConversationInfo info = stored_conversation(call);
  const std::string format = call.query("format");
  if (format.empty() || format == "markdown")
    return call.download(info.title + ".md", "text/markdown; charset=utf-8",
                         conversation_as_markdown(info, settings));
  if (format != "json") throw UsageError("`format` must be markdown or json.");
  Json events = Json::array();
  replay_conversation(info.id, [&](const Event& event) { events.push_back(to_json(event)); });
  call.download(info.title + ".json", "application/json",
                dump({{"conversation", conversation_json(info, false)}, {"events", std::move(events)}}));
}

void send_earlier_events(Call& call) {
  const std::string id = stored_conversation(call).id;
  const std::optional<std::int64_t> before = whole_number(call.query("before"));
  if (!before)
    throw UsageError("`before` must be the `earlier` of a snapshot, or of an answer of this route.");
  // No entry is before the first, whereas a Page takes 0 for the end.
  const Page page{call.number_in_query("last", 50, 1'000'000), std::max<std::int64_t>(*before, 1)};
  Json events = Json::array();
  const std::int64_t earlier =
      replay_conversation(id, [&](const Event& event) { events.push_back(to_json(event)); }, page);
  call.answer({{"events", std::move(events)}, {"earlier", earlier_json(earlier)}});
}

}  // namespace

ConversationInfo stored_conversation(const Call& call) {
  std::optional<ConversationInfo> info = find_conversation(call.part("id"));
  if (!info) throw NotFound("There is no such conversation, or it has had no turn yet.");
  return std::move(*info);
}

Json conversation_json(const ConversationInfo& conversation, bool is_busy) {
  Json json = to_json(conversation);
  json["busy"] = is_busy;
  return json;
}

void add_conversation_routes(Routes& routes, const SiteContext& site) {
  routes.add("GET", "/api/conversations", [&](Call& call) { list_or_search(site.host, call); });
  routes.add("POST", "/api/conversations", [&](Call& call) {
    call.answer({{"id", site.host.create(call.optional_text("profile"))->id()}});
  });
  routes.add("GET", "/api/conversations/{id}/export",
             [&](Call& call) { export_conversation(site.host.settings(), call); });
  routes.add("GET", "/api/conversations/{id}/events", send_earlier_events);
  routes.add("DELETE", "/api/conversations/{id}",
             [&](Call& call) { site.host.erase(site.session(call.part("id"))->id()); });
  routes.add("PATCH", "/api/conversations/{id}",
             [&](Call& call) { site.host.rename(stored_conversation(call).id, call.text("title")); });
}

}  // namespace automata::web
