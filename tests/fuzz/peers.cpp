// What other programs send: CalDAV and OAuth servers, messengers and editors. Also a skill's front matter.

#include "assistant/calendar/multistatus.hpp"
#include "base/json.hpp"
#include "config/front_matter.hpp"
#include "front/acp/prompt_blocks.hpp"
#include "front/messengers/discord_format.hpp"
#include "front/messengers/matrix_format.hpp"
#include "front/messengers/telegram_format.hpp"
#include "front/messengers/typed_command.hpp"
#include "fuzz/targets.hpp"
#include "mcp/oauth/challenge.hpp"

namespace automata::fuzz {
namespace {

void read_multistatus(std::string_view input) {
  for (const calendar::DavResource& resource : calendar::parse_multistatus(input))
    require(is_utf8(resource.href) && is_utf8(resource.properties.find("displayname").text),
            "XML gives UTF-8");
}

void read_challenge(std::string_view input) {
  const mcp::Challenge challenge = mcp::parse_challenge(input);
  require(is_utf8(challenge.resource_metadata) && is_utf8(challenge.error), "a challenge is UTF-8");
  const std::string scopes = mcp::merge_scopes(challenge.scope, "read");
  require(mcp::merge_scopes(scopes, challenge.scope) == scopes, "a scope is asked for once");
}

void read_messenger_event(std::string_view input) {
  const Json event = parse_json(input).value_or(Json());
  for (const auto& message :
       {messengers::discord::read_message(event), messengers::discord::read_interaction(event),
        messengers::matrix::read_event("!room", event),
        messengers::telegram::read_message("1", member(event, "message")),
        messengers::telegram::read_press("1", member(event, "callback_query"))}) {
    if (message) require(is_utf8(message->text), "a message is UTF-8");
  }
  messengers::telegram::offset_after(event);
  messengers::matrix::direct_room(event, "@bot:example.org");
}

void read_messenger_text(std::string_view input) {
  const std::string text = escape_invalid_utf8(input);
  require(is_utf8(messengers::parse_typed_command(text).argument), "an argument is UTF-8");
  messengers::parse_snooze(text);
  require(is_utf8(messengers::discord::reveal_links(text)), "revealed links are UTF-8");
  for (const bool is_verbatim : {false, true}) {
    messengers::discord::message_body({.text = text, .is_verbatim = is_verbatim});
    messengers::matrix::message_content({.text = text, .is_verbatim = is_verbatim});
  }
  require(text_at(messengers::telegram::message_body({.text = text}), "text") == text,
          "Telegram gets the text as it is");
  messengers::matrix::media_path(text);
}

void read_editor_prompt(std::string_view input) {
  const UserMessage message = acp::read_prompt_blocks(parse_json(input).value_or(Json()), "/nonexistent");
  require(is_utf8(message.text), "a prompt is UTF-8");
}

void read_front_matter(std::string_view input) {
  for (const auto& field : front_matter_fields(split_front_matter(escape_invalid_utf8(input)).front_matter))
    require(is_utf8(field.second), "a field is UTF-8");
}

}  // namespace

void peers(std::string_view input) {
  for (const auto read : {read_multistatus, read_challenge, read_messenger_event, read_messenger_text,
                          read_editor_prompt, read_front_matter}) {
    try {
      read(input);
    } catch (const Error& refusal) {
      require_readable(refusal);
    }
  }
}

}  // namespace automata::fuzz
