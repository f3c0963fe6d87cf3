#include "front/messengers/telegram_format.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/json.hpp"
#include "base/text.hpp"

namespace automata::messengers::telegram {
namespace {

std::string id_of(const Json& object, std::string_view key = "id") {
  const Json& id = member(object, key);
  return id.is_number_integer() ? id.dump() : "";
}

std::vector<RemoteFile> files_of(const Json& message) {
  // A photo comes in several sizes, the largest last.
  if (const Json& sizes = member(message, "photo"); sizes.is_array() && !sizes.empty())
    return {{"photo.jpg", text_at(sizes.back(), "file_id")}};
  if (const Json& voice = member(message, "voice"); voice.is_object())
    return {{"voice.ogg", text_at(voice, "file_id"), /*is_voice=*/true}};
  for (const char* kind : {"document", "audio", "video"}) {
    const Json& file = member(message, kind);
    const std::string name = text_at(file, "file_name");
    if (file.is_object()) return {{name.empty() ? kind : name, text_at(file, "file_id")}};
  }
  return {};
}

std::optional<Incoming> in_private(const Json& message, const Json& sender) {
  const Json& chat = member(message, "chat");
  if (text_at(chat, "type") != "private") return std::nullopt;
  return Incoming{.sender = id_of(sender), .sender_name = text_at(sender, "first_name"), .chat = id_of(chat)};
}

}  // namespace

std::int64_t offset_after(const Json& update) {
  const std::int64_t id = leading_number(id_of(update, "update_id"));
  return id < std::numeric_limits<std::int64_t>::max() ? id + 1 : id;
}

std::string message_id(const std::string& bot, const Json& message) {
  return fmt::format("{}-{}-{}", bot, id_of(member(message, "chat")), id_of(message, "message_id"));
}

std::optional<Incoming> read_message(const std::string& bot, const Json& message) {
  std::optional<Incoming> incoming = in_private(message, member(message, "from"));
  if (!incoming) return std::nullopt;
  incoming->id = message_id(bot, message);
  incoming->text = text_at(message, "text") + text_at(message, "caption");
  incoming->files = files_of(message);
  if (const Json& quoted = member(message, "reply_to_message"); quoted.is_object())
    incoming->replies_to = message_id(bot, quoted);
  return incoming;
}

std::optional<Incoming> read_press(const std::string& bot, const Json& press) {
  std::optional<Incoming> incoming = in_private(member(press, "message"), member(press, "from"));
  if (!incoming) return std::nullopt;
  incoming->id = "press-" + text_at(press, "id");
  incoming->replies_to = message_id(bot, member(press, "message"));
  incoming->button = text_at(press, "data");
  return incoming;
}

// With no parse_mode, nothing in the text is markup.
Json message_body(const Outgoing& message) {
  constexpr std::size_t kButtonsInRow = 2;
  const std::string& chat = message.chat.empty() ? message.user : message.chat;
  Json body = {{"chat_id", leading_number(chat)},
               {"text", message.text},
               {"link_preview_options", {{"is_disabled", true}}}};
  for (std::size_t at = 0; at < message.buttons.size(); ++at) {
    const auto& [symbol, label] = message.buttons[at];
    body["reply_markup"]["inline_keyboard"][at / kButtonsInRow].push_back(
        {{"text", fmt::format("{} {}", symbol, label)}, {"callback_data", symbol}});
  }
  return body;
}

}  // namespace automata::messengers::telegram
