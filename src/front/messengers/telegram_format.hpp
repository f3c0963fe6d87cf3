#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "front/messengers/channel.hpp"

// Between Telegram's JSON and our messages. `bot` is the number that the bot's token begins with.
namespace automata::messengers::telegram {

/// The offset that confirms this update.
std::int64_t offset_after(const Json& update);

/// Unique among bots, each of which counts its messages from 1.
std::string message_id(const std::string& bot, const Json& message);

/// Empty unless it is in a private chat.
std::optional<Incoming> read_message(const std::string& bot, const Json& message);
/// The press of a button. Empty unless it is in a private chat.
std::optional<Incoming> read_press(const std::string& bot, const Json& press);

Json message_body(const Outgoing& message);

}  // namespace automata::messengers::telegram
