#include "model/client/wire_messages.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "model/calls/python_literal.hpp"
#include "model/client/family.hpp"

namespace automata {
namespace {

using Role = Message::Role;

// No empty message of the assistant's, and images only in the user's. For a strict template, also no two of
// the user's in a row, and none straight after a tool's. A hybrid model's cache can go back only to where a
// user's message begins, so the others get no filler before one.
std::vector<Message> in_accepted_order(const std::vector<Message>& messages, bool is_strict) {
  std::vector<Message> ordered;
  const auto follows = [&](Role role) {
    return is_strict && !ordered.empty() && ordered.back().role == role;
  };
  const auto add = [&](const Message& message) {
    if (message.role == Role::user && follows(Role::user)) {
      ordered.back().text += "\n\n" + message.text;
      std::ranges::copy(message.images, std::back_inserter(ordered.back().images));
      return;
    }
    if (message.role == Role::user && follows(Role::tool)) {
      ordered.push_back({.role = Role::assistant, .text = prompt("turn.bridge")});
    }
    ordered.push_back(message);
    if (message.role == Role::assistant && message.calls.empty() && trim(message.text).empty()) {
      ordered.back().text = prompt("turn.no_reply");
    }
  };
  // The images of a step's results follow the last of them, since nothing may come between results.
  std::vector<ModelImage> held;
  for (auto message = messages.begin(); message != messages.end(); ++message) {
    if (is_strict || !message->is_filler) add(*message);
    if (message->role != Role::tool) continue;
    std::ranges::copy(std::exchange(ordered.back().images, {}), std::back_inserter(held));
    const bool is_last = message + 1 == messages.end() || (message + 1)->role != Role::tool;
    if (is_last && !held.empty()) add({.text = prompt("picture.follows"), .images = std::exchange(held, {})});
  }
  return ordered;
}

// Each further call of a step becomes a message of its own, before its result.
std::vector<Message> with_single_calls(std::vector<Message> messages) {
  std::vector<Message> single;
  std::vector<ToolCall> further;
  for (Message& message : messages) {
    if (message.role == Role::assistant && !message.calls.empty()) {
      further.assign(message.calls.begin() + 1, message.calls.end());
      message.calls.resize(1);
    } else if (const auto call = std::ranges::find(further, message.call_id, &ToolCall::id);
               call != further.end()) {
      single.push_back({.role = Role::assistant, .calls = {*call}});
    }
    single.push_back(std::move(message));
  }
  return single;
}

void move_calls_into_text(Message& message, const CallWrapper& wrapper) {
  std::vector<std::string> written;
  for (const ToolCall& call : std::exchange(message.calls, {}))
    written.push_back(call.name + write_python_arguments(call.arguments));
  message.text += fmt::format("{}[{}]{}", wrapper.opener, join(written, ", "), wrapper.closer);
}

// The template looks for a thought in the text, and cuts it out, only if it is given none apart.
void move_thought_into_text(Message& message) {
  message.text = fmt::format("<think>\n{}\n</think>\n\n{}", trim(message.reasoning), trim(message.text));
  message.reasoning = "\n";
}

bool needs_thoughts_in_text(const Family::Thinking& thinking, const Dialect& dialect) {
  const bool is_told_to_keep =
      !thinking.keep_switch.empty() && dialect.thinking == Dialect::Thinking::template_kwargs;
  return thinking.keeps_past_in_text && dialect.renders_template && !is_told_to_keep;
}

std::vector<Message> fitted_to_template(const Request& request, const ServerInfo& server,
                                        const Family& family) {
  std::vector<Message> messages = in_accepted_order(request.messages, !family.habits.takes_any_order);
  if (family.habits.one_call_a_message) messages = with_single_calls(std::move(messages));
  const bool calls_as_text = needs_calls_as_text(server);
  bool is_past = false;
  for (Message& message : std::views::reverse(messages)) {
    is_past = is_past || message.role == Role::user;
    if (message.role != Role::assistant) continue;
    // What the template would take out later is better left out now, unless the user wants thinking.
    if (family.thinking.drops_past && !request.thinking) message.reasoning.clear();
    if (family.thinking.gets_line_break && message.reasoning.ends_with('\n')) message.reasoning.pop_back();
    if (!message.calls.empty() && family.habits.misplaces_text_beside_calls) message.text.clear();
    if (!message.calls.empty() && calls_as_text) move_calls_into_text(message, family.calls);
    if (is_past && needs_thoughts_in_text(family.thinking, server.dialect)) move_thought_into_text(message);
  }
  return messages;
}

// Images go before the words, which is the order that vision models are trained on.
Json wire_content(const Message& message) {
  if (message.images.empty()) return message.text;
  Json parts = Json::array();
  for (const ModelImage& image : message.images) {
    const std::string url = fmt::format("data:{};base64,{}", image.media_type, encode_base64(*image.bytes));
    parts.push_back({{"type", "image_url"}, {"image_url", {{"url", url}}}});
  }
  parts.push_back({{"type", "text"}, {"text", message.text}});
  return parts;
}

Json wire_message(const Message& message, const std::string& reasoning_field) {
  if (message.role == Role::user) return {{"role", "user"}, {"content", wire_content(message)}};
  if (message.role == Role::tool) {
    return {{"role", "tool"}, {"tool_call_id", message.call_id}, {"content", message.text}};
  }
  Json wire = {{"role", "assistant"}, {"content", message.text}};
  if (!message.reasoning.empty()) wire[reasoning_field] = message.reasoning;
  for (const ToolCall& call : message.calls) {
    wire["tool_calls"].push_back({{"id", call.id},
                                  {"type", "function"},
                                  {"function", {{"name", call.name}, {"arguments", dump(call.arguments)}}}});
  }
  return wire;
}

bool has_same_form(const Message& left, const Message& right) {
  return left.role == right.role && left.text == right.text && left.reasoning == right.reasoning &&
         left.call_id == right.call_id && left.calls == right.calls;
}

}  // namespace

std::string MessageWriter::write(const Request& request, const ServerInfo& server) {
  const Family& family = family_of(server);
  // The other servers rename the field for the template themselves.
  const bool is_passed_on = server.dialect.name == dialect::kMlxLm.name && !family.thinking.field.empty();
  const std::string_view field = is_passed_on ? family.thinking.field : server.dialect.reasoning_field;
  if (std::exchange(reasoning_field_, field) != field) last_.clear();
  std::vector<Message> messages = fitted_to_template(request, server, family);
  last_.resize(messages.size());
  std::string json = "[" + dump({{"role", "system"}, {"content", request.system}});
  for (std::size_t at = 0; at < messages.size(); ++at) {
    constexpr std::size_t kMaxKeptBytes = 64 << 10;
    Message& message = messages[at];
    Written& kept = last_[at];
    json += ',';
    if (!message.images.empty() || message.text.size() > kMaxKeptBytes) {
      json += dump(wire_message(message, reasoning_field_));
      continue;
    }
    if (kept.json.empty() || !has_same_form(message, kept.message)) {
      kept.json = dump(wire_message(message, reasoning_field_));
      kept.message = std::move(message);
    }
    json += kept.json;
  }
  // The server writes a blank thought in the model's own tags. It would ignore an empty message.
  if (request.has_thought_closed) json += R"(,{"role":"assistant","content":"","reasoning_content":"\n"})";
  return json += ']';
}

}  // namespace automata
