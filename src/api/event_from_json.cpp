#include "api/event_from_json.hpp"

#include <cctz/time_zone.h>

#include <type_traits>

#include "api/wire_names.hpp"
#include "base/json.hpp"

namespace automata {
namespace {

std::int64_t integer_at(const Json& object, std::string_view key, std::int64_t otherwise = 0) {
  const Json& value = member(object, key);
  return value.is_number_integer() ? value.get<std::int64_t>() : otherwise;
}

std::chrono::system_clock::time_point time_at(const Json& object) {
  std::chrono::system_clock::time_point time;
  cctz::parse("%Y-%m-%dT%H:%M:%E*S%Ez", text_at(object, "time"), cctz::utc_time_zone(), &time);
  return time;
}

template <class Read>
auto read_each(const Json& list, const Read& read) {
  std::vector<std::invoke_result_t<Read, const Json&>> items;
  if (!list.is_array()) return items;
  items.reserve(list.size());
  for (const Json& item : list) items.push_back(read(item));
  return items;
}

PlanItem plan_item_from(const Json& item) {
  return {text_at(item, "text"), wire::value_named(text_at(item, "state"), PlanItem::State::pending)};
}

event::TurnStarted::Attached attached_from(const Json& file) {
  return {text_at(file, "name"), text_at(file, "path"), static_cast<int>(integer_at(file, "picture", -1))};
}

Outcome outcome_from(const Json& json) {
  return {wire::value_named(text_at(json, "status"), Outcome::Status::failed), text_at(json, "answer"),
          text_at(json, "reason"), changes_from_json(member(json, "changes")),
          text_at(json, "failed_command")};
}

// Those that a sub-agent has too.
std::optional<event::Nested::Inner> step_event_from(const Json& json) {
  using Purpose = event::RequestStarted::Purpose;
  const auto text = [&](std::string_view key) { return text_at(json, key); };
  const auto count = [&](std::string_view key) { return count_at(json, key); };
  const std::string type = text("type");
  if (type == "text") return event::Text{text("text")};
  if (type == "reasoning") return event::Reasoning{text("text")};
  if (type == "call_draft") return event::CallDraft{text("name"), text("text")};
  if (type == "request_started")
    return event::RequestStarted{wire::value_named(text("purpose"), Purpose::summary)};
  if (type == "prefill") return event::Prefill{count("done"), count("total")};
  if (type == "reply_discarded") return event::ReplyDiscarded{text("reason")};
  if (type == "reply_finished") {
    return event::ReplyFinished{{count("prompt_tokens"), count("cached_tokens"), count("completion_tokens"),
                                 number_at(json, "tokens_per_second")},
                                count("window")};
  }
  if (type == "tool_started")
    return event::ToolStarted{text("id"), text("name"), text("subject"), member(json, "arguments")};
  if (type == "tool_output") return event::ToolOutput{text("id"), text("text")};
  if (type == "tool_finished") {
    return event::ToolFinished{text("id"),
                               text("name"),
                               member(json, "ok") == true,
                               text("result"),
                               text("summary"),
                               text("diff"),
                               changes_from_json(member(json, "changes"))};
  }
  if (type == "plan") return event::Plan{read_each(member(json, "items"), plan_item_from)};
  return std::nullopt;
}

}  // namespace

std::optional<Event> event_from_json(const Json& json) {
  if (auto step = step_event_from(json))
    return std::visit([](auto& inner) { return Event(std::move(inner)); }, *step);
  const auto text = [&](std::string_view key) { return text_at(json, key); };
  const std::string type = text("type");
  if (type == "preparing") {
    return event::Preparing{wire::value_named(text("stage"), event::Preparing::Stage::loading), text("model"),
                            integer_at(json, "bytes_done"), integer_at(json, "bytes_total")};
  }
  if (type == "conversation_started")
    return event::ConversationStarted{text("id"), text("title"), text("folder")};
  if (type == "steered") return event::Steered{text("text")};
  if (type == "notice")
    return event::Notice{wire::value_named(text("level"), event::Notice::Level::warning), text("text")};
  if (type == "turn_started") {
    return event::TurnStarted{integer_at(json, "turn"), text("text"),
                              read_each(member(json, "attachments"), attached_from), time_at(json)};
  }
  if (type == "turn_finished") return event::TurnFinished{outcome_from(json)};
  if (type == "announcement") return announcement_from_json(json);
  if (type != "nested") return std::nullopt;
  auto inner = step_event_from(member(json, "event"));
  if (!inner) return std::nullopt;
  return event::Nested{text("id"), std::move(*inner)};
}

event::Announcement announcement_from_json(const Json& json) {
  return {text_at(json, "key"), text_at(json, "text"), text_at(json, "title"), text_at(json, "level"),
          time_at(json)};
}

std::vector<FileChange> changes_from_json(const Json& list) {
  return read_each(list, [](const Json& change) {
    return FileChange{text_at(change, "path"),
                      wire::value_named(text_at(change, "kind"), FileChange::Kind::modified)};
  });
}

Question question_from_json(const Json& json) {
  return {wire::value_named(text_at(json, "kind"), Question::Kind::tool), text_at(json, "subject"),
          texts_from_json(member(json, "details"))};
}

std::vector<std::string> texts_from_json(const Json& list) {
  return read_each(list,
                   [](const Json& item) { return item.is_string() ? item.get<std::string>() : dump(item); });
}

}  // namespace automata
