#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace automata {

std::string encode_base64(std::string_view bytes);

/// Line breaks are passed over. Empty if `text` is not base64.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace automata
