// The first byte picks a tool mode, and the rest is what the model writes.

#include "base/text.hpp"
#include "fuzz/calls.hpp"
#include "model/calls/recovery.hpp"
#include "model/calls/text_form.hpp"

namespace automata::fuzz {
namespace {

enum class Mode { native, prompt, schema, grammar, count };

const Request& request_with_tools() {
  const auto tool = [](const char* name, const char* schema) {
    return ToolSpec{name, "A tool.", parse_json(schema).value()};
  };
  static const Request request{
      .tools = {
          tool("read_file", R"({"properties": {"path": {"type": "string"}, "limit": {"type": "integer"}}})"),
          tool("edit_file", R"({"properties": {"path": {"type": "string"}, "old": {"type": "string"},
                                      "new": {"type": "string"}}, "required": ["path", "old", "new"]})")}};
  return request;
}

Model writing(const Pieces& pieces) {
  return [&pieces](const Request&, const Listener& notify, const std::stop_token&) {
    Reply reply;
    for (const std::string& piece : pieces) {
      reply.message.text += piece;
      notify(event::Text{piece});
    }
    return reply;
  };
}

// As ModelStack stacks them.
Reply reply_in(Mode mode, const Pieces& pieces, const Listener& notify) {
  const Request& request = request_with_tools();
  if (mode == Mode::grammar) return in_grammar_mode(writing(pieces))(request, notify, {});
  const Model model = with_thoughts_apart(writing(pieces));
  if (mode == Mode::schema) return in_schema_mode(model)(request, notify, {});
  if (mode == Mode::prompt) return in_prompt_mode(model, /*other_syntaxes=*/true)(request, notify, {});
  return complete_with_recovery(model, request, {request.tools}, notify, {});
}

Pieces message_from(Mode mode, const Pieces& pieces) {
  std::string shown;
  const Message message = reply_in(mode, pieces, showing_in(shown)).message;
  require(trim_end(shown) == trim_end(message.text), "the text that is shown is the text that is stored");
  require(is_utf8(message.text) && is_utf8(message.reasoning) && is_utf8(message.written),
          "a reply is UTF-8");
  Pieces outcome = {message.text, message.reasoning, message.written};
  for (const ToolCall& call : message.calls) {
    require(mode != Mode::native || find_tool(call.name, request_with_tools().tools) != nullptr,
            "prose becomes a call only if it names a tool on offer");
    outcome.push_back(checked_call(call));
  }
  return outcome;
}

}  // namespace

void call_recovery(std::string_view input) {
  const auto mode = static_cast<Mode>(take_choice(input, static_cast<std::size_t>(Mode::count)));
  if (!is_utf8(input)) return;  // A model's text has come out of JSON.
  require(message_from(mode, cut_anywhere(input)) == message_from(mode, {std::string(input)}),
          "any cut gives the same text and calls");
}

}  // namespace automata::fuzz
