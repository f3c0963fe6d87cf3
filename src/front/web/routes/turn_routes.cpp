#include <fmt/format.h>

#include "agent/history/attachments.hpp"
#include "api/wire_names.hpp"
#include "base/base64.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "front/web/routes/site_routes.hpp"

namespace automata::web {
namespace {

const Json& list_in_body(Call& call, std::string_view key) {
  const Json& list = member(call.body(), key);
  if ((!list.is_null() && !list.is_array()) || list.size() > kMostAttachments)
    throw UsageError(fmt::format("`{}` must be a list of at most {}.", key, kMostAttachments));
  return list;
}

// Always as bytes: a name alone would be read as a path or a URL.
Attachment decoded_attachment(std::string name, const Json& data) {
  std::string_view text = data.is_string() ? std::string_view(data.get_ref<const std::string&>()) : "-";
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  std::optional<std::string> bytes = decode_base64(text);
  if (!bytes)
    throw UsageError(fmt::format("{} is not a string in base64.", name.empty() ? "An attachment" : name));
  return {std::move(name), std::move(bytes)};
}

Post checked_post(Post post) {
  check_request(post.text, !post.attachments.empty());
  return post;
}

void send_message(Rooms& rooms, Call& call) {
  Post post{call.text("text")};
  for (const Json& file : list_in_body(call, "attachments"))
    post.attachments.push_back(decoded_attachment(text_at(file, "name"), member(file, "data")));
  rooms.find_for_work(call.part("id"))
      ->send(checked_post(std::move(post)), call.optional_text("key").value_or(""));
}

void chat_once(Rooms& rooms, Call& call) {
  Post post{call.text("message")};
  for (const Json& image : list_in_body(call, "images"))
    post.attachments.push_back(decoded_attachment("", image));
  const auto room = rooms.find_for_work(call.optional_text("conversation").value_or(rooms.usual_id()));
  const Outcome outcome = room->chat(checked_post(std::move(post)));
  if (outcome.status == Outcome::Status::failed) throw HttpError(502, outcome.reason);
  call.answer({{"response", outcome.answer},
               {"status", wire::name(outcome.status)},
               {"reason", outcome.reason},
               {"conversation", room->id()}});
}

void cancel_turns(Rooms& rooms, Call& call) {
  const std::optional<std::string> id = call.optional_text("conversation");
  bool cancelled = false;
  for (const auto& room : id ? std::vector{rooms.find(*id)} : rooms.busy_ones()) {
    cancelled = cancelled || room->activity().is_busy;
    room->stop();
  }
  call.answer({{"cancelled", cancelled}});
}

void stop_turn(Rooms& rooms, Call& call) {
  const Json messages = rooms.find(call.part("id"))->stop();
  Json texts = Json::array();
  for (const Json& message : messages) texts.push_back(message.at("text"));
  call.answer({{"unsent", texts}, {"messages", messages}});
}

// 0 from a client that names none, and so means whichever is last.
std::int64_t named_turn(Call& call) { return call.optional_id("turn").value_or(0); }

void answer_with_report(Call& call, const std::optional<UndoReport>& report) {
  Json json = report ? to_json(*report) : to_json(UndoReport());
  if (!report) json["request"] = nullptr;
  json["attachments"] = report ? attachments_json(report->attachments) : Json::array();
  call.answer(json);
}

void undo_turn(Rooms& rooms, Call& call) {
  answer_with_report(call, rooms.find(call.part("id"))->undo(named_turn(call)));
}

void redo_turn(Rooms& rooms, Call& call) {
  answer_with_report(call, rooms.find(call.part("id"))->redo(named_turn(call)));
}

void answer_question(Rooms& rooms, Call& call) {
  const std::optional<bool> yes = call.optional_flag("yes");
  if (!yes) throw UsageError("The body needs `yes`, true or false.");
  rooms.find(call.part("id"))->answer(call.text("question"), *yes);
}

void stream_events(Rooms& rooms, Call& call) {
  const std::string id = call.query("conversation");
  if (call.request().method == "HEAD") throw HttpError(405, "An event stream needs GET.");
  const int last = id.empty() ? 0 : call.number_in_query("last", 0, 1'000'000);
  rooms.join(id, [&] { return call.take_reply(); }, last);
}

void add_unsent_routes(Routes& routes, Rooms& rooms) {
  constexpr auto kUnsentPath = "/api/conversations/{id}/unsent/{message}";
  routes.add("GET", kUnsentPath, [&](Call& call) {
    call.answer(whole_json(rooms.find(call.part("id"))->unsent(call.part("message"))));
  });
  routes.add("POST", kUnsentPath,
             [&](Call& call) { rooms.find_for_work(call.part("id"))->resend(call.part("message")); });
  routes.add("DELETE", kUnsentPath, [&](Call& call) {
    rooms.find(call.part("id"))->discard(call.part("message"));
    rooms.tell_list_changed();
  });
}

}  // namespace

void add_turn_routes(Routes& routes, Rooms& rooms) {
  const auto post = [&](const std::string& pattern, void (*handler)(Rooms&, Call&)) {
    routes.add("POST", pattern, std::bind_front(handler, std::ref(rooms)));
  };
  post("/chat", chat_once);
  post("/cancel", cancel_turns);
  post("/api/conversations/{id}/messages", send_message);
  post("/api/conversations/{id}/undo", undo_turn);
  post("/api/conversations/{id}/redo", redo_turn);
  post("/api/conversations/{id}/answer", answer_question);
  post("/api/conversations/{id}/retry",
       [](Rooms& all, Call& call) { all.find_for_work(call.part("id"))->retry(named_turn(call)); });
  post("/api/conversations/{id}/stop", stop_turn);
  post("/api/conversations/{id}/compact", [](Rooms& all, Call& call) {
    call.answer({{"compacted", all.find_for_work(call.part("id"))->compact()}});
  });
  add_unsent_routes(routes, rooms);
  routes.add("GET", "/api/events", std::bind_front(stream_events, std::ref(rooms)));
}

}  // namespace automata::web
