#include "api/wire_names.hpp"
#include "automata/events.hpp"
#include "os/clock.hpp"

namespace automata {
namespace {

Json list_of(const std::vector<FileChange>& changes) {
  Json list = Json::array();
  for (const FileChange& change : changes) {
    list.push_back({{"path", change.path}, {"kind", wire::name(change.kind)}});
  }
  return list;
}

Json fields_of(const event::Preparing& preparing) {
  return {{"type", "preparing"},
          {"stage", wire::name(preparing.stage)},
          {"model", preparing.model},
          {"bytes_done", preparing.bytes_done},
          {"bytes_total", preparing.bytes_total}};
}

Json fields_of(const event::ConversationStarted& started) {
  return {{"type", "conversation_started"},
          {"id", started.id},
          {"title", started.title},
          {"folder", started.folder.string()}};
}

Json fields_of(const event::RequestStarted& started) {
  return {{"type", "request_started"}, {"purpose", wire::name(started.purpose)}};
}

Json fields_of(const event::Prefill& prefill) {
  return {{"type", "prefill"}, {"done", prefill.done}, {"total", prefill.total}};
}
Json fields_of(const event::Reasoning& piece) { return {{"type", "reasoning"}, {"text", piece.text}}; }
Json fields_of(const event::Text& piece) { return {{"type", "text"}, {"text", piece.text}}; }
Json fields_of(const event::CallDraft& piece) {
  return {{"type", "call_draft"}, {"name", piece.name}, {"text", piece.text}};
}
Json fields_of(const event::ReplyDiscarded& discarded) {
  return {{"type", "reply_discarded"}, {"reason", discarded.reason}};
}

Json fields_of(const event::ReplyFinished& finished) {
  const Usage& usage = finished.usage;
  return {{"type", "reply_finished"},
          {"prompt_tokens", usage.prompt_tokens},
          {"cached_tokens", usage.cached_tokens},
          {"completion_tokens", usage.completion_tokens},
          {"tokens_per_second", usage.tokens_per_second},
          {"window", finished.window}};
}

Json fields_of(const event::ToolStarted& call) {
  return {{"type", "tool_started"},
          {"id", call.id},
          {"name", call.name},
          {"subject", call.subject},
          {"arguments", call.arguments}};
}

Json fields_of(const event::ToolOutput& piece) {
  return {{"type", "tool_output"}, {"id", piece.id}, {"text", piece.text}};
}

Json fields_of(const event::ToolFinished& call) {
  return {{"type", "tool_finished"}, {"id", call.id},
          {"name", call.name},       {"ok", call.ok},
          {"result", call.result},   {"summary", call.summary},
          {"diff", call.diff},       {"changes", list_of(call.changes)}};
}

Json fields_of(const event::Plan& plan) {
  Json items = Json::array();
  for (const PlanItem& item : plan.items)
    items.push_back({{"text", item.text}, {"state", wire::name(item.state)}});
  return {{"type", "plan"}, {"items", items}};
}

Json fields_of(const event::Steered& steered) { return {{"type", "steered"}, {"text", steered.text}}; }

Json fields_of(const event::Notice& notice) {
  return {{"type", "notice"}, {"level", wire::name(notice.level)}, {"text", notice.text}};
}

Json fields_of(const event::TurnFinished& finished) {
  const Outcome& outcome = finished.outcome;
  return {{"type", "turn_finished"},
          {"status", wire::name(outcome.status)},
          {"answer", outcome.answer},
          {"reason", outcome.reason},
          {"changes", list_of(outcome.changes)},
          {"failed_command", outcome.failed_command}};
}

Json fields_of(const event::TurnStarted& started) {
  Json attachments = Json::array();
  for (const auto& [name, path, image] : started.attachments)
    attachments.push_back({{"name", name}, {"path", path}, {"picture", image}});
  return {{"type", "turn_started"},
          {"turn", started.turn},
          {"text", started.text},
          {"attachments", attachments},
          {"time", iso_time(started.time)}};
}

Json fields_of(const event::Announcement& said) {
  return {{"type", "announcement"}, {"key", said.key},     {"text", said.text},
          {"title", said.title},    {"level", said.level}, {"time", iso_time(said.time)}};
}

Json fields_of(const event::Nested& nested) {
  return {{"type", "nested"},
          {"id", nested.id},
          {"event", std::visit([](const auto& inner) { return fields_of(inner); }, nested.event)}};
}

}  // namespace

Json to_json(const Event& happened) {
  return std::visit([](const auto& alternative) { return fields_of(alternative); }, happened);
}

}  // namespace automata
