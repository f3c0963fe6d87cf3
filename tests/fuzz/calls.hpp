#pragma once

#include "base/json.hpp"
#include "fuzz/targets.hpp"
#include "model/model.hpp"

namespace automata::fuzz {

/// Requires what any call must be like, and gives all of it but its random id.
inline std::string checked_call(const ToolCall& call) {
  require(is_utf8(call.name), "a call's name is UTF-8");
  require(call.arguments.is_object(), "a call's arguments are an object");
  require(parse_json(dump(call.arguments)) == std::optional<Json>(std::in_place, call.arguments),
          "a call's arguments read back from the store as they were");
  return dump(call.name) + dump(call.arguments) + std::to_string(static_cast<int>(call.fault));
}

/// Keeps the text that the user would see.
inline Listener showing_in(std::string& shown) {
  return [&shown](const Event& event) {
    if (const auto* piece = std::get_if<event::Text>(&event)) shown += piece->text;
    if (std::holds_alternative<event::ReplyDiscarded>(event)) shown.clear();
  };
}

}  // namespace automata::fuzz
