#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "automata/json.hpp"
#include "mcp/errors.hpp"

namespace automata::mcp {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{16} << 20;
inline constexpr auto kMessageTooLarge = "It sent a message over the limit of 16 MiB.";

/// The `_meta` key that marks a request of the stateless revision.
inline constexpr auto kVersionKey = "io.modelcontextprotocol/protocolVersion";

/// A notification, or with an `id` a request.
Json make_message(std::string_view method, Json params = nullptr, Json id = nullptr);

/// As parse_json, for careless encoders: a broken character becomes U+FFFD.
std::optional<Json> parse_message(std::string_view text);

/// From the `error` member of a response.
Refusal refusal_from(const Json& error);

}  // namespace automata::mcp
